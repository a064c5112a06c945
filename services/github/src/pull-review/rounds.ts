import { isFinal, type Job, type Silence, type TaskView } from '#contracts';

export const feedbackKeyOf = (reviewId: number): string => `review-${reviewId}`;

const SILENCES: Partial<Record<Job['status'], Silence>> = {
  finished: 'skipped',
  blocked: 'failed',
  failed: 'failed',
  stopped: 'stopped',
};

type Standing = Pick<TaskView, 'status' | 'deletedProject' | 'jobs' | 'feedback'>;

const feedbackOn = ({ feedback }: Standing, reviewId: number): NonNullable<TaskView['feedback']>[number] | undefined =>
  feedback?.find(({ key }) => key === feedbackKeyOf(reviewId));

export const engineerOn = (task: Standing, reviewId: number): Job | undefined =>
  task.jobs.find(({ jobId }) => jobId === feedbackOn(task, reviewId)?.jobId);

/** Why no more answers will come to a review. Nothing while it waits for an engineer, or one is on it. */
export function endOfRound(task: Standing, reviewId: number): Silence | undefined {
  if (isFinal(task.status) || task.deletedProject || feedbackOn(task, reviewId)?.waived) return 'closed';
  const job = engineerOn(task, reviewId);
  return job && SILENCES[job.status];
}
