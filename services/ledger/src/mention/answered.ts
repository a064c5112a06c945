import type { Task } from '#contracts';

/** No change was made or tried, and no job went wrong, so an answer is all that the task was for. */
export const wasOnlyAQuestion = (task: Task): boolean =>
  task.issue !== undefined &&
  !task.pullRequest &&
  !task.landingsBegun &&
  !task.unpushed &&
  !task.closedCards.length &&
  (task.jobs.at(-1)?.status ?? 'finished') === 'finished';
