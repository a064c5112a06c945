import { SUBSCRIPTION_LIMITS, SubscriptionKind, type SubscriptionView } from '#contracts';
import type { Sample } from './samples.js';
import { noConnectorModal, subscriptionForm } from './subscription-forms.js';
import { coveredNote, happeningNote, subscriptionNotice } from './subscription-notices.js';
import { subscriptionsCard, subscriptionsModal } from './subscriptions.js';

const project = { id: 'shop', name: 'shop' };
const at = '2026-01-05T09:00:00.000Z';

const ci: SubscriptionView = {
  ...{ id: 'ci', projectId: 'shop', member: 'U0000000002', timing: { minutes: 5 }, timingInWords: 'Every 5 minutes' },
  ...{ checkedAt: at, partial: false, waiting: 0, failures: 0, tasks: 2, watched: 0, folded: 3 },
  source: { kind: 'ci', connector: 'github-actions', branch: 'main' },
};
const troubled: SubscriptionView = {
  ...ci,
  ...{
    problem: 'The call to jira failed: the field is unknown.',
    failures: 3,
    hold: 'damped',
    waiting: 2,
    partial: true,
  },
  source: { kind: 'jira-issues', connector: 'jira', site: 'acme.atlassian.net', query: 'project = SHOP' },
};
const paused: SubscriptionView = { ...ci, paused: {}, source: { kind: 'schedule', prompt: 'Sum up the week.' } };
const full = Array.from({ length: SUBSCRIPTION_LIMITS.perProject }, (_, index) => [ci, troubled][index] ?? paused);
const choices = { connectors: ['github'], zone: 'UTC' };
const happening = {
  title: 'CI failed',
  headline: 'CI',
  detail: '',
  folded: 2,
  url: 'https://github.com/acme/shop/actions/runs/1',
};

export const SUBSCRIPTION_SAMPLES: Sample[] = [
  ...Object.entries({
    'no subscriptions': subscriptionsModal(project, []),
    "a project's subscriptions": subscriptionsModal(project, full),
    'subscription with no connector': noConnectorModal(project, 'jira'),
    ...Object.fromEntries(
      SubscriptionKind.options.map((kind) => [
        `new ${kind} subscription`,
        subscriptionForm({ subscriptionId: 'new', projectId: 'shop', kind }, choices),
      ]),
    ),
  }).map(([name, { blocks }]) => ({ name, surface: 'modal', blocks }) as Sample),
  ...Object.entries({
    'list of subscriptions': subscriptionsCard(project, full)[0],
    'failing subscription': subscriptionNotice(project, troubled, 'keeps failing.', troubled.problem),
    'where a task came from': happeningNote(ci, happening),
    'a change that a task covers': coveredNote,
  }).map(([name, { blocks = [] }]): Sample => ({ name, surface: 'message', blocks })),
];
