import { Refusal, type SetStatus, type Task, shortSha } from '#contracts';
import { isOutdated, openJobOf, verdictIsOvertaken } from './standing.js';

/** Why the task cannot be done now, or nothing when it can. */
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
  return undefined;
}
