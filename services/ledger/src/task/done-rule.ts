import {
  causesOf,
  isUnsettled,
  readinessOf,
  Refusal,
  shortSha,
  type SetStatus,
  type Task,
  type TaskEvent,
} from '#contracts';
import { pendingFeedback } from '../follow-through/feedback.js';
import { isOutdated, openJobOf, toInProgress, verdictIsOvertaken } from './standing.js';

const mend = (task: Task): string =>
  pendingFeedback(task).length
    ? 'Send an engineer, who is given the details.'
    : 'An engineer has already been told of it, so ask the requester how to go on.';

/** Done at once, or by itself when GitHub has no more to say. */
export function finish(task: Task, seen: SetStatus['data']['seen']): TaskEvent[] {
  const objection = objectionToDone(task, seen);
  if (objection) throw objection;
  const readiness = readinessOf(task);
  if (!readiness || !isUnsettled(readiness)) return [{ type: 'task.status-changed', data: { status: 'done' } }];
  if (task.awaiting?.then === 'done' && !task.awaiting.overdue) return [];
  const since = seen?.at ?? readiness.firstSeenAt;
  return [...toInProgress(task), { type: 'task.checks-awaited', data: { then: 'done', since } }];
}

/** Why the task cannot be done, however long it waits for its checks. */
export function objectionToDone(task: Task, seen: SetStatus['data']['seen']): Refusal | undefined {
  const no = (code: string, why: string): Refusal => new Refusal(code, `Task #${task.number} is not done: ${why}`);
  const { verdict, pullRequest } = task;
  const job = openJobOf(task);

  if (job) return no('job-open', `its ${job.kind} is still ${job.status}.`);
  if (task.openLandings.length) return no('landing-open', 'a push to its branch is landing.');
  if (task.openCards.length) return no('card-open', 'a card still waits for its answer.');
  if (!pullRequest) return undefined;
  if (!seen || isOutdated(task, seen)) {
    return no('head-unknown', 'its pull request moved while it was being checked. Try again.');
  }
  if (!verdict) return no('no-verdict', 'no verifier has checked its pull request.');
  if (verdict.sha !== seen.sha) {
    return no(
      'stale-verdict',
      `${shortSha(verdict.sha)} was checked, but the head is ${shortSha(seen.sha)}. Verify it again.`,
    );
  }
  if (verdictIsOvertaken(task)) {
    return no(
      'stale-verdict',
      `its pull request has changed, or may have, since ${shortSha(verdict.sha)} was checked. Verify it again.`,
    );
  }
  if (verdict.result !== 'pass') return no('not-passed', `the verdict is "${verdict.result}". ${verdict.summary}`);

  const { readiness } = task;
  if (readiness?.sha !== seen.sha) return no('head-unknown', 'the checks of its head have not been read. Try again.');
  const head = shortSha(seen.sha);
  if (readiness.checks === 'failed') return no('checks-failed', `a check has failed on ${head}. ${mend(task)}`);
  if (readiness.merge === 'conflict') return no('conflict', `${head} conflicts with its base branch. ${mend(task)}`);
  const pending = pendingFeedback(task);
  return pending.length ? no('feedback-open', `it is back for ${causesOf(pending)}. ${mend(task)}`) : undefined;
}
