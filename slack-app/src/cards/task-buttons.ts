import type { Button, KnownBlock, ModalView } from '@slack/types';
import { isClosed, shortSha, type Override, type TaskSummary, type TaskView } from '#contracts';
import { button, buttons, context, richText, section } from './blocks.js';
import { dateAndTime, mention, oneLine } from './text.js';
import { watchButton } from './watch.js';
import { confirmed, plain } from './workspaces.js';

export const TASK_ACTIONS = {
  answer: 'task.answer',
  later: 'task.later',
  keep: 'task.keep',
  abandon: 'task.abandon',
  next: 'task.next',
  normal: 'task.normal',
  reassign: 'task.reassign',
  take: 'task.take',
  done: 'task.done',
  more: 'task.more',
} as const;

export const laterButton = ({ id }: TaskSummary): Button => button('Later', TASK_ACTIONS.later, { value: id });

export const abandonButton = ({ id }: TaskSummary): Button =>
  button('Abandon', TASK_ACTIONS.abandon, {
    value: id,
    ...confirmed('Abandon', 'Its jobs stop, and it cannot be opened again. Its pull request stays.'),
  });

const nextButton = ({ id }: TaskSummary): Button => button('Do this next', TASK_ACTIONS.next, { value: id });

/** Only what the task waits for. The rest is behind More. */
function ordersFor(task: TaskView): Button[] {
  const { id: value, question, orphaned, held, jobs } = task;
  return [
    ...(orphaned && !held ? [button('Take it on', TASK_ACTIONS.take, { value, style: 'primary' })] : []),
    ...(question ? [button('Answer', TASK_ACTIONS.answer, { value, ...(!orphaned && { style: 'primary' }) })] : []),
    ...(jobs.at(-1)?.status === 'queued' ? [nextButton(task)] : []),
    button('More', TASK_ACTIONS.more, { value }),
  ];
}

const order = (words: string, accessory: Button): KnownBlock => ({ ...section(words), accessory }) as KnownBlock;

function allOrders(task: TaskSummary): KnownBlock[] {
  const { id: value, priority } = task;
  const { confirm } = confirmed(
    'Mark done',
    'This overrides verification, and is recorded under your name. Its job stops, and its open cards are withdrawn.',
  );
  return [
    priority
      ? order('It has priority in the queue.', button('Normal priority', TASK_ACTIONS.normal, { value }))
      : order('Put its jobs first in the queue.', nextButton(task)),
    order('Give it to another member.', button('Reassign', TASK_ACTIONS.reassign, { value })),
    order('Keep it out of Needs you until a day that you pick.', laterButton(task)),
    order('Close it, whatever the verifier said.', button('Mark done', TASK_ACTIONS.done, { value, confirm })),
    order('Close it for good, unfinished.', abandonButton(task)),
  ];
}

export const taskOrdersModal = (task: TaskSummary): ModalView & { blocks: KnownBlock[] } => ({
  type: 'modal',
  title: plain(`Task #${task.number}`),
  close: plain('Close'),
  blocks: [
    richText({ heading: oneLine(task.title) }),
    ...(isClosed(task.status) ? [section(`It is ${task.status}.`)] : allOrders(task)),
  ],
});

export function taskButtons(task: TaskView): KnownBlock[] {
  const all = [
    ...(task.jobs.length ? [watchButton({ kind: 'task', id: task.id })] : []),
    ...(isClosed(task.status) ? [] : ordersFor(task)),
  ];
  return all.length ? [buttons(...all)] : [];
}

const RESULTS = { pass: 'had passed', issues: 'had found issues in', blocked: 'had been unable to check' };

function verificationThen({ head, verdict }: Override): string {
  if (!head) return 'It had no pull request.';
  if (!verdict) return `No verifier had checked \`${shortSha(head)}\`.`;
  const stale = verdict.stale ? ', but the branch had moved since' : '';
  return `The verifier ${RESULTS[verdict.result]} \`${shortSha(verdict.sha)}\`${stale}.`;
}

export const overrideLine = (override: Override): string =>
  `Marked done by ${mention(override.by)}, ${dateAndTime(override.at)}, as an override. ${verificationThen(override)}`;

export const reassignModal = ({ id, number }: TaskSummary): ModalView & { blocks: KnownBlock[] } => ({
  type: 'modal',
  callback_id: TASK_ACTIONS.reassign,
  private_metadata: id,
  title: plain(`Reassign task #${number}`),
  submit: plain('Reassign'),
  close: plain('Cancel'),
  blocks: [
    section("Its job stops and that job's open cards are withdrawn. The branch and the engineer's disk are kept."),
    {
      type: 'input',
      block_id: 'person',
      label: plain('Give it to'),
      element: { type: 'users_select', action_id: 'person', placeholder: plain('Pick a member') },
    },
    context(
      'Nothing runs until they take it on. From then on it uses their GitHub access, counts as their usage, and asks them for approvals. Pick yourself to take it now.',
    ),
  ],
});
