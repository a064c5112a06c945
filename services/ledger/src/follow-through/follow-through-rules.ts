import { isDeepStrictEqual } from 'node:util';
import { isBroken, isFinal, isUnsettled } from '#contracts';
import type { EndPullRequest, ObserveReadiness, Readiness, SendBack, Task, TaskEvent } from '#contracts';
import { stopJob } from '../job/job-rules.js';
import { objectionToDone } from '../task/done-rule.js';
import { evolveTask } from '../task/evolve-task.js';
import { ask, isAdrift, nextStep } from '../task/next-step.js';
import { refuseIfFinal, toInProgress } from '../task/standing.js';
import { knowsFeedback } from './feedback.js';

type Sight = ObserveReadiness['data'];

const after = (task: Task, events: TaskEvent[]): Task =>
  events.reduce((state, event) => evolveTask(state, event) ?? state, task);

/** A question stands, unless it only asked about checks that had not finished. */
export const resumed = (task: Task): TaskEvent[] =>
  (task.status === 'done' && !task.deletedProject) || task.awaiting?.overdue ? toInProgress(task) : [];

/** Whoever is already acting on the task finds the news when they end, so the coordinator never gets two turns for it. */
function backToWork(task: Task, news: TaskEvent[]): TaskEvent[] {
  const events = [...resumed(task), ...news];
  const next = after(task, events);
  return isAdrift(next) && !next.openSteps.length ? [...events, nextStep(next)] : events;
}

export function sendBack(task: Task, reason: SendBack['data']): TaskEvent[] {
  if (knowsFeedback(task, reason.key)) return [];
  refuseIfFinal(task);
  return backToWork(task, [{ type: 'task.sent-back', data: reason }]);
}

/** Something was recorded while GitHub was being read, and may be newer than what it said. */
export const isOvertaken = (task: Task, { before, readiness }: Pick<Sight, 'before' | 'readiness'>): boolean =>
  before.number !== task.pullRequest?.number ||
  readiness.sha !== task.pullRequest.sha ||
  before.landingsBegun !== task.landingsBegun ||
  before.readings !== (task.readings ?? 0);

export function observeReadiness(task: Task, sight: Sight): TaskEvent[] {
  if (isFinal(task.status) || task.deletedProject || isOvertaken(task, sight)) return [];
  if (sight.unread) return askIfOverdue(task, sight);
  const { readiness, reasons } = sight;
  const same = isDeepStrictEqual(task.readiness, readiness);
  const changed: TaskEvent[] = same ? [] : [{ type: 'task.readiness-changed', data: readiness }];
  const settled: TaskEvent[] = task.awaiting ? [{ type: 'task.checks-settled', data: {} }] : [];

  if (isBroken(readiness)) {
    const fresh = reasons
      .filter(({ key }) => !knowsFeedback(task, key))
      .map((reason): TaskEvent => ({ type: 'task.sent-back', data: { ...reason, sha: readiness.sha } }));
    // A check that fails a second time is not handed on again, but it still undoes done.
    const rests = task.awaiting || (task.status === 'done' && !task.override);
    return fresh.length || rests ? backToWork(task, [...changed, ...settled, ...fresh]) : changed;
  }
  if (!task.awaiting) return changed;
  if (isUnsettled(readiness)) return [...changed, ...askIfOverdue(task, sight)];

  const seen = { sha: readiness.sha, landingsBegun: task.landingsBegun };
  if (task.awaiting.then === 'step' || objectionToDone(after(task, changed), seen)) {
    return backToWork(task, [...changed, ...settled]);
  }
  return [...changed, { type: 'task.status-changed', data: { status: 'done' } }];
}

const unfinished = ({ checks }: Readiness): string =>
  checks === 'running' || checks === 'expected'
    ? "The pull request's checks have still not finished."
    : 'GitHub has still not said whether the pull request can be merged.';

const UNREAD = 'The pull request cannot be read on GitHub, so its checks are not known.';

function askIfOverdue({ awaiting }: Task, { readiness, at, patienceSeconds, unread }: Sight): TaskEvent[] {
  if (!awaiting || awaiting.overdue || Date.parse(at) - Date.parse(awaiting.since) < patienceSeconds * 1000) return [];
  return [
    ask(
      `${unread ? UNREAD : unfinished(readiness)} The task goes on by itself if that changes. Or how should it go on?`,
    ),
    { type: 'task.checks-awaited', data: { ...awaiting, overdue: true } },
  ];
}

export function endPullRequest(task: Task, ending: EndPullRequest['data']): TaskEvent[] {
  if (isFinal(task.status) || task.deletedProject || task.pullRequest?.number !== ending.number) return [];
  return [
    ...stopJob(task, `The pull request was ${ending.state}.`),
    { type: 'task.pull-request-ended', data: ending },
    { type: 'task.status-changed', data: { status: ending.state === 'merged' ? 'merged' : 'abandoned' } },
  ];
}
