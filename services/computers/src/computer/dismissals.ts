import { DismissComputer, seatOf, type TaskView, isFinal } from '#contracts';

type Task = Pick<TaskView, 'id' | 'status' | 'pullRequest' | 'jobs' | 'unpushed'>;

/** An engineer's disk stays, so that a fix round starts where this one ended. */
export const dismissalsOfJob = (task: Task, jobId: string): DismissComputer[] =>
  task.jobs
    .filter((job) => job.jobId === jobId)
    .map((job) => new DismissComputer(seatOf(task.id, job), { jobIds: [jobId], keepDisk: job.kind === 'engineer' }));

/** Goes by the task as it is now, which may have been reopened since it closed. */
export function dismissalsOfTask({ id, status, pullRequest, jobs, unpushed }: Task): DismissComputer[] {
  const over = isFinal(status) || (status === 'done' && !pullRequest && !unpushed);
  const engineers = jobs.filter(({ kind }) => kind === 'engineer');
  if (!over || !engineers[0]) return [];
  const jobIds = engineers.map(({ jobId }) => jobId);
  return [new DismissComputer(seatOf(id, engineers[0]), { jobIds, keepDisk: false })];
}
