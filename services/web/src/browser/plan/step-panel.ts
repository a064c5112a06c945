import { h, type ComponentChild } from 'preact';
import type { Activity, ListedArtifact, ShownAttempt, ShownPlan, ShownStep } from '../../plans/messages.js';
import { box, icon } from '../shell/parts.js';
import { counted, sizeOf } from './model.js';
import { Notes } from './notes.js';
import { link, listPart, outward, panelHead, part, prose, statusOf, stepLinks } from './parts.js';

const ROW_ICONS = { passed: 'check', failed: 'cross', running: 'spinner' } as const;

const activityPart = ({ about, rows }: Activity): ComponentChild =>
  part(
    'Latest activity',
    rows.map(({ state, name, text }) =>
      box(
        'p',
        `doing ${state}`,
        state !== 'said' && icon(ROW_ICONS[state]),
        name && box('b', '', name),
        box('span', '', text),
      ),
    ),
    box('p', 'muted', about),
  );

const artifactRow = ({ id, name, bytes, comments }: ListedArtifact): ComponentChild => [
  link(`artifact=${id}`, name),
  box('span', 'muted', ` ${sizeOf(bytes)}${comments ? ` · ${counted(comments, 'comment')}` : ''}`),
];

function factsOf({ task, pullRequest, commit, stackedOn }: ShownAttempt): ComponentChild {
  const facts: [string, ComponentChild][] = [
    ['Task', task && [`#${task.number} · ${task.stage} · `, outward(`/pages/task/${task.id}`, 'Watch')]],
    ['Change', pullRequest && outward(pullRequest.url, `Pull request #${pullRequest.number}`)],
    ['Commit', commit],
    ['Built on', stackedOn.join('\n')],
  ];
  const rows = facts.flatMap(([name, value]) => (value ? [box('dt', '', name), box('dd', 'words', value)] : []));
  return rows.length > 0 && box('dl', '', rows);
}

function resultOf(attempt: ShownAttempt): ComponentChild {
  const { reason, task, goal, summary, verdict, answer, artifacts } = attempt;
  return [
    reason && box('p', 'trouble words', reason),
    task?.question && box('p', 'callout words', `Asked in Slack: ${task.question}`),
    factsOf(attempt),
    goal && part('Its goal then', prose(goal)),
    answer &&
      part(
        'Answer',
        box('p', '', answer.about),
        box(
          'dl',
          '',
          answer.fields.map(([label, value]) => [box('dt', '', label), box('dd', 'words', value)]),
        ),
        answer.note && box('p', 'words', answer.note),
      ),
    summary && part("Engineer's summary", prose(summary)),
    verdict &&
      part(
        'Verifier',
        box('p', 'muted', `${verdict.about} · `, outward(`/pages/report/${verdict.reportId}`, 'Report')),
        box('p', 'words', verdict.summary),
      ),
    listPart('Artifacts', artifacts.map(artifactRow)),
  ];
}

export function stepPanel(step: ShownStep, plan: ShownPlan, activity: Activity | undefined): ComponentChild {
  const node = [...plan.nodes, ...plan.removed].find(({ key }) => key === step.id);
  const current = step.attempts.find(({ superseded }) => !superseded);
  const earlier = step.attempts
    .filter((attempt) => attempt !== current)
    .map((attempt) =>
      h(
        'details',
        { key: attempt.number },
        box('summary', '', `Attempt ${attempt.number}: ${attempt.label}`),
        resultOf(attempt),
      ),
    );
  const own = activity?.taskId === step.taskId ? activity : undefined;
  const proposed =
    plan.status === 'draft'
      ? 'If this draft is approved, the work on this step so far stops counting.'
      : [link('show=plan', 'An open amendment'), ' touches this step.'];
  const isOver = node?.status === 'done' || node?.status === 'failed';
  return [
    panelHead(node?.title ?? step.id, '', 'Back to the plan'),
    box(
      'p',
      'tally',
      step.isRemoved ? statusOf({ status: 'skipped', label: 'Removed from the plan' }) : node && statusOf(node),
      node?.checkpoint && box('span', 'muted', 'Checkpoint'),
      box('code', 'muted', step.id),
    ),
    step.why && box('p', 'callout', step.why),
    node?.proposal && box('p', 'callout', proposed),
    prose(step.goal),
    listPart('Done when', step.acceptance),
    listPart('Asks', step.fields),
    own && !isOver && activityPart(own),
    current && resultOf(current),
    own && isOver && activityPart(own),
    earlier.length > 0 && part('Earlier attempts', earlier),
    !step.isRemoved && h(Notes, { plan, stepId: step.id }),
    listPart('Comes after', stepLinks(step.after)),
    listPart('Comes before', stepLinks(step.before)),
    listPart('Needs', step.needs),
    listPart('Produces', step.produces),
  ];
}
