import { Refusal, type Job, type JobSteer, type TakeJobSteer, type Task, type TaskEvent } from '#contracts';
import { openJobOf } from '../task/standing.js';

export const MAX_STEERS = 50;

/*
 * A reply stays on its job until the engineer has it. The same aggregate ends the job, so a reply that races that end
 * is either refused, and goes to the coordinator, or gives the engineer another turn.
 */

/** The turn that is queued or running is not the one that begins the job. */
export const hasBegun = ({ runIds, falseStarts = 0 }: Job): boolean => runIds.length > falseStarts + 1;

export function addSteer(task: Task, steer: JobSteer): TaskEvent[] {
  const job = openJobOf(task);
  const atWork = job?.status === 'working' || (job?.status === 'queued' && hasBegun(job));
  if (job?.kind !== 'engineer' || !atWork) {
    throw new Refusal('no-engineer', `No engineer is at work on task #${task.number}.`);
  }
  if (task.question) throw new Refusal('no-engineer', `Task #${task.number} asks a question, which a reply answers.`);
  if ((job.steers?.length ?? 0) >= MAX_STEERS) {
    throw new Refusal('too-many-waiting', `The engineer has yet to read ${MAX_STEERS} replies. Send this again later.`);
  }
  return [
    { type: 'task.steer-added', data: { jobId: job.jobId, steer } },
    // It changes what was asked for, so the verifier and any later engineer must know of it too.
    { type: 'task.detail-added', data: { detail: steer.words } },
  ];
}

export const steersTaken = (jobId: string, steers: JobSteer[]): TaskEvent[] =>
  steers.map((steer) => ({ type: 'task.steer-taken', data: { jobId, steer } }));

/** The worker's word may come just after its turn, or its job, has ended. */
export function takeSteer({ jobs }: Task, { jobId, id }: TakeJobSteer['data']): TaskEvent[] {
  const { steers = [] } = jobs.find((job) => job.jobId === jobId) ?? {};
  return steersTaken(
    jobId,
    steers.filter((steer) => steer.id === id),
  );
}
