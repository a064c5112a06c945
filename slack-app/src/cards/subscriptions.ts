import type { Button, KnownBlock, ModalView } from '@slack/types';
import { SUBSCRIPTION_LIMITS, SubscriptionKind, type SubscriptionHold, type SubscriptionOrder } from '#contracts';
import type { SubscriptionSource, SubscriptionView } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, firstLines, richText, section, span, type Card, type Text } from './blocks.js';
import { projectName } from './projects.js';
import { counted, dateAndTime, escaped, mention, oneLine } from './text.js';
import { plain } from './workspaces.js';

export const SUBSCRIPTION_ACTIONS = { open: 'subscriptions.open', save: 'subscriptions.save' } as const;
export const addAction = (kind: SubscriptionKind): string => `subscriptions.add-${kind}`;
export const orderAction = (order: SubscriptionOrder): string => `subscriptions.${order}`;

export const KIND_LABELS: Record<SubscriptionKind, string> = {
  ci: 'CI failures',
  'github-issues': 'GitHub issues',
  'jira-issues': 'Jira issues',
  schedule: 'Schedule',
};

const { tasksPerSubject, subjectHours, tasksPerHour } = SUBSCRIPTION_LIMITS;

export const HOLD_REASONS: Record<SubscriptionHold, string> = {
  damped:
    `A subscription makes at most ${tasksPerHour} tasks an hour, ` +
    `and ${tasksPerSubject} in ${subjectHours} hours for one workflow or issue.`,
  cap: 'A daily cap on tokens is reached.',
  'signed-out': 'The member that it runs as is signed out of GitHub.',
  busy: 'Its last task is still being worked on.',
};

const NONE = 'It has no subscriptions. One turns failing CI, an issue query or a schedule into tasks.';

export type Project = { id: string; name: string };

export const subscriptionsButton = ({ id }: Pick<Project, 'id'>): Button =>
  button('Subscriptions', SUBSCRIPTION_ACTIONS.open, { value: id });

/** Plain text, with a member's words in it. */
export function sourceInWords(source: SubscriptionSource, max: number): string {
  const label = KIND_LABELS[source.kind];
  if (source.kind === 'ci') return clip(oneLine(`${label} on ${source.branch}`), max);
  const where = source.kind === 'jira-issues' ? ` on ${source.site}` : '';
  return clip(oneLine(`${label}${where}: ${source.kind === 'schedule' ? source.prompt : source.query}`), max);
}

/** Most urgent first, in mrkdwn. */
function troubleOf({ paused, member, problem, failures, hold, waiting, partial, source }: SubscriptionView): string[] {
  const why = paused?.by ? `by ${mention(paused.by)}` : `because ${mention(member)} has left`;
  return [
    paused && `:no_entry_sign: Paused ${why}.`,
    problem && `:warning: The last ${failures > 1 ? `${failures} checks` : 'check'} failed: ${escaped(problem, 800)}`,
    hold && `:hourglass_flowing_sand: ${counted(waiting, 'event')} held back. ${HOLD_REASONS[hold]}`,
    partial && source.kind !== 'ci' && 'More issues match than a check reads. The most recently updated are watched.',
  ].filter((line) => typeof line === 'string');
}

/** What a list of tasks would not tell. */
function asidesOf({ source: { kind }, watched, folded, paused }: SubscriptionView): string[] {
  if (kind === 'schedule') return [];
  const [nothing, noun, why] =
    kind === 'ci'
      ? [
          'No workflow has finished a run on this branch. Is its name right?',
          'failed run',
          'a later run had ended by the next check',
        ]
      : ['No issue matches now.', 'change', 'the last task about the issue was at work'];
  return [
    ...(watched === 0 && !paused ? [nothing] : []),
    ...(folded ? [`No separate task for ${counted(folded, noun)}, because ${why}.`] : []),
  ];
}

function factsOf({ source, timingInWords, member, checkedAt, dueAt, tasks }: SubscriptionView): string {
  const when =
    source.kind === 'schedule'
      ? dueAt && `Due ${dateAndTime(dueAt)}`
      : checkedAt && `Checked ${dateAndTime(checkedAt)}`;
  const through = source.kind === 'schedule' ? '' : `, through ${escaped(source.connector, 100)}`;
  return [escaped(timingInWords, 500), `As ${mention(member)}${through}`, when, counted(tasks, 'task')]
    .filter(Boolean)
    .join('  ·  ');
}

function rowOf(subscription: SubscriptionView): KnownBlock[] {
  const { id: value, source, paused } = subscription;
  const order = (label: string, verb: SubscriptionOrder, more: Partial<Button> = {}): Button =>
    button(label, orderAction(verb), { value, ...more });
  const confirm = {
    title: plain('Remove this subscription?'),
    text: plain('It makes no more tasks. Those that it has made stay.'),
    confirm: plain('Remove'),
    deny: plain('Keep it'),
  };
  const running = [...(source.kind === 'schedule' ? [] : [order('Check now', 'check')]), order('Pause', 'pause')];
  return [
    { type: 'divider' },
    richText({ heading: sourceInWords(source, 400) }),
    context([factsOf(subscription), ...troubleOf(subscription), ...asidesOf(subscription)].join('\n')),
    buttons(
      ...(paused ? [order('Resume as me', 'resume')] : running),
      order('Remove', 'remove', { style: 'danger', confirm }),
    ),
  ];
}

export const subscriptionsModal = (project: Project, all: SubscriptionView[]): ModalView => ({
  type: 'modal',
  title: plain('Subscriptions'),
  close: plain('Close'),
  blocks: [
    section(`${projectName(project)}\n${all.length ? 'Each event becomes a task for the coordinator.' : NONE}`),
    buttons(
      ...SubscriptionKind.options.map((kind) =>
        button(kind === 'schedule' ? 'Add a schedule' : `Add ${KIND_LABELS[kind]}`, addAction(kind), {
          value: project.id,
        }),
      ),
    ),
    ...all.flatMap(rowOf),
  ],
});

const standingOf = ({ paused, problem, hold }: SubscriptionView): string =>
  paused ? 'Paused' : problem ? 'Failing' : hold ? 'Holding events back' : 'Active';

/** It names nobody, since a mention in a message pings. */
export function subscriptionsCard(project: Project, all: SubscriptionView[]): Card<Text> {
  const text = all.length
    ? `${projectName(project)} has ${counted(all.length, 'subscription')}.`
    : `${projectName(project)}\n${NONE}`;
  const lines = all.map((one) => [
    span(sourceInWords(one.source, 80), 'bold'),
    span(`  ·  ${clip(one.timingInWords, 80)}  ·  ${standingOf(one)}`),
  ]);
  const list = all.length ? [richText({ lines: firstLines(lines, all.length, 2800) })] : [];
  return [{ text, blocks: [section(text), ...list, buttons(subscriptionsButton(project))] }];
}
