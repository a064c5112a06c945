import { followerKey, isClosed, Refusal, threadOfTask } from '#contracts';
import type { OverrideDone, RecordCardThread, RecordReassignment, SetPriority, Task, TaskEvent } from '#contracts';
import { stopJob } from '../job/job-rules.js';
import { ask, OFFERED, ORPHANED } from '../task/next-step.js';
import { openJobOf, refuseIfFinal, refuseIfHeld, toInProgress, verdictIsStale } from '../task/standing.js';

function refuseIfClosed({ status, number }: Task): void {
  if (isClosed(status)) throw new Refusal('task-closed', `Task #${number} is already ${status}.`);
}

export function setPriority(task: Task, data: SetPriority['data']): TaskEvent[] {
  refuseIfClosed(task);
  return task.priority === data.priority ? [] : [{ type: 'task.priority-set', data }];
}

export function overrideDone(task: Task, { by, at }: OverrideDone['data']): TaskEvent[] {
  refuseIfClosed(task);
  const verdict = task.verdict && { result: task.verdict.result, sha: task.verdict.sha, stale: verdictIsStale(task) };
  return [
    ...stopJob(task, 'A member marked the task done.'),
    { type: 'task.status-changed', data: { status: 'done' } },
    { type: 'task.marked-done', data: { by, at, head: task.pullRequest?.sha, verdict } },
  ];
}

/** Only something that a person wrote afterwards can undo a member's Mark done. */
export function refuseIfOverridden({ override, number }: Task, askedAt: string | undefined): void {
  if (!override || (askedAt && Date.parse(askedAt) > Date.parse(override.at))) return;
  throw new Refusal('marked-done', `A member has marked task #${number} done. Only a new request can change that.`);
}

/** When its card moves, whoever had it still hears how it ends, where they asked. */
export function reassign(task: Task, data: RecordReassignment['data']): TaskEvent[] {
  refuseIfClosed(task);
  refuseIfHeld(task);
  const events = changeHands(task, data);
  if (!events.length || !data.moved || task.orphaned) return events;
  const follower = { personId: task.requester, thread: threadOfTask(task), handedOn: true };
  const follows = task.followers?.some((other) => followerKey(other) === followerKey(follower));
  return follows ? events : [...events, { type: 'task.joined', data: follower }];
}

/** Nobody can spend another's seat or act with their access, so a task given to someone else waits for their yes. */
function changeHands(task: Task, { turnId, ...data }: RecordReassignment['data']): TaskEvent[] {
  const takes = data.requester === data.by;
  if (data.requester === task.requester && !(takes && task.orphaned)) return [];
  const job = openJobOf(task);
  const goesOn = takes && job?.requester === data.requester;
  const stopped = goesOn ? [] : stopJob(task, 'The task changed hands.');
  const onlyAsksForAHolder = task.question === OFFERED || task.question === ORPHANED;
  const asks = Boolean(task.question) && !onlyAsksForAHolder;
  const reassigned: TaskEvent = { type: 'task.reassigned', data };

  if (!takes && asks) return [...stopped, reassigned];
  if (!takes) return [...stopped, { type: 'task.reassigned', data: { ...data, offered: true } }, ask(OFFERED)];
  const notBegun = task.status === 'open' && !task.openSteps.length;
  if (goesOn || asks || notBegun) return [...stopped, reassigned];
  return [
    ...stopped,
    { type: 'task.reassigned', data: { ...data, turnId } },
    { type: 'task.step-awaited', data: { turnId } },
    ...toInProgress(task),
  ];
}

export function recordCardThread({ cardThread, moves = 0 }: Task, data: RecordCardThread['data']): TaskEvent[] {
  return cardThread || data.moves !== moves ? [] : [{ type: 'task.card-posted', data }];
}

export function addFiles(task: Task, offered: string[]): TaskEvent[] {
  refuseIfFinal(task);
  const lists = [...new Set(offered)].filter((list) => !task.files?.includes(list));
  return lists.length ? [{ type: 'task.files-added', data: { lists } }] : [];
}
