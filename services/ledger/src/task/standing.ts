import {
  holdWords,
  isBroken,
  isFinal,
  PROJECT_DELETED,
  readinessOf,
  Refusal,
  type Job,
  type Look,
  type Task,
  type TaskEvent,
  type TaskStage,
  type TaskView,
} from '#contracts';

export const openJobOf = ({ jobs }: Task): Job | undefined =>
  jobs.find(({ status }) => status === 'queued' || status === 'working' || status === 'waiting');

export function refuseIfFinal(task: Task): void {
  if (task.deletedProject) throw new Refusal('task-closed', PROJECT_DELETED);
  if (isFinal(task.status)) throw new Refusal('task-closed', `Task #${task.number} is ${task.status}, which is final.`);
}

export function refuseIfHeld({ held, number }: Task): void {
  if (held) throw new Refusal('task-held', `Task #${number} ${holdWords(held)}. It goes on by itself after that.`);
}

export const toInProgress = ({ status }: Task): TaskEvent[] =>
  status === 'in_progress' ? [] : [{ type: 'task.status-changed', data: { status: 'in_progress' } }];

/** It stays so even if the head comes back to the commit that was checked. */
export const verdictIsOvertaken = ({ verdict, jobs }: Task): boolean =>
  jobs.some(({ jobId, overtaken }) => overtaken && jobId === verdict?.jobId);

/** A push in flight counts, since it may already have landed. */
export const verdictIsStale = (task: Task): boolean =>
  task.verdict !== undefined &&
  (task.verdict.sha !== task.pullRequest?.sha || task.openLandings.length > 0 || verdictIsOvertaken(task));

/** While GitHub was being read, a landing began or another pull request was linked. */
export const isOutdated = (task: Task, { landingsBegun, before }: Look): boolean =>
  landingsBegun !== task.landingsBegun || (before !== undefined && before.number !== task.pullRequest?.number);

function stageOf(task: Task): TaskStage {
  switch (task.status) {
    case 'done':
    case 'merged':
    case 'abandoned':
      return task.status;
    case 'needs_input':
      return 'needs-input';
    case 'open':
    case 'in_progress':
      if (task.held) return 'held';
      if (task.verdict?.result === 'pass' && !verdictIsStale(task) && !isBroken(readinessOf(task))) return 'verified';
      if (task.pullRequest) return 'pull-request-opened';
      return task.status === 'open' ? 'accepted' : 'working';
  }
}

export const viewOf = (id: string, task: Task): TaskView => ({
  id,
  ...task,
  stage: stageOf(task),
  verdictIsStale: verdictIsStale(task),
});
