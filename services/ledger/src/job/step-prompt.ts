import { causesOf, checksLabel, CONFLICT_LABEL, fenceUntrusted, readinessOf, shortSha } from '#contracts';
import type { Job, TaskView } from '#contracts';
import { clip } from '#platform';
import { pendingFeedback } from '../follow-through/feedback.js';

const MAX_REPORT = 8000;
const MAX_UNREAD = 2000;

const GO_ON =
  'Move the task on: have a verifier check a new head, send an engineer to fix issues, mark it done after a pass ' +
  'on the current head, or ask the requester with the status needs_input. Done waits for running checks by itself.';

function standingOf({ pullRequest, verdict, verdictIsStale }: TaskView): string[] {
  if (!pullRequest) return ['The task has no pull request.'];
  const head = `The pull request is ${pullRequest.url}, at ${shortSha(pullRequest.sha)}.`;
  if (!verdict) return [head, 'No verifier has checked it.'];
  const stale = verdictIsStale ? ', and is stale: the pull request has changed since, or may have' : '';
  return [
    head,
    `The last verdict is "${verdict.result}" for ${shortSha(verdict.sha)}${stale}.`,
    fenceUntrusted("the verifier's summary", verdict.summary),
  ];
}

function readinessLines(task: TaskView): string[] {
  const readiness = readinessOf(task);
  if (!readiness) return [];
  return [`${checksLabel(readiness)}.`, ...(readiness.merge === 'conflict' ? [`${CONFLICT_LABEL}.`] : [])];
}

function whatNext(task: TaskView): string {
  const pending = pendingFeedback(task);
  if (!pending.length) return GO_ON;
  return (
    `It is back for ${causesOf(pending)}. Send an engineer with dispatch_worker: it is given the details, and works ` +
    'on the same branch. If only a person can settle it, ask the requester with the status needs_input.'
  );
}

const withoutJob = (task: TaskView): string =>
  pendingFeedback(task).length
    ? `The pull request of task #${task.number} needs more work.`
    : `The branch of task #${task.number} has moved, had a push or pull request decided, or had news of its checks, while no job was at work.`;

const unpushedOf = ({ unpushed }: TaskView): string[] =>
  unpushed
    ? [
        "The engineer's last push did not reach GitHub. Its commits are on its disk, which the next engineer gets and " +
          'abandoning the task deletes. If only a person can mend the cause, tell the requester both things.',
        fenceUntrusted('why the push failed', unpushed.reason),
      ]
    : [];

const placeInPlan = ({ step }: TaskView): string[] =>
  step
    ? [
        `This task is step "${step.stepId}" of plan ${step.planNumber}. Adjutant starts the other steps, so carry only ` +
          'this one. If it cannot be done as written, use propose_amendment. Abandoning it fails the step, and skips ' +
          'those that depend on it.',
      ]
    : [];

/** What the coordinator is told when a plan lets a task go on. `question` is what it asked when it was held. */
export const releasePrompt = (task: TaskView, note: string, question?: string): string =>
  [
    `About task #${task.number}: ${note}`,
    ...(question ? [`When it was held it asked ${JSON.stringify(question)}. Ask again if that still matters.`] : []),
    ...(task.step ? [...unpushedOf(task), ...standingOf(task), ...readinessLines(task), ...placeInPlan(task)] : []),
    ...(task.pullRequest ? [whatNext(task)] : []),
  ].join('\n');

/** What the coordinator is told when a task needs its next step. */
export function stepPrompt(
  task: TaskView,
  job: Job | undefined,
  lastWords: string | undefined,
  unread: string[] = [],
): string {
  return [
    job ? `The ${job.kind} on task #${task.number} ended: ${job.status}.` : withoutJob(task),
    ...(job?.reason ? [fenceUntrusted('why it ended', job.reason)] : []),
    ...(job && lastWords ? [fenceUntrusted(`the ${job.kind}'s last message`, clip(lastWords, MAX_REPORT))] : []),
    ...unread.map((words) => `It ended before it read this, which the task keeps. ${clip(words, MAX_UNREAD)}`),
    ...unpushedOf(task),
    ...standingOf(task),
    ...readinessLines(task),
    ...placeInPlan(task),
    whatNext(task),
  ].join('\n');
}
