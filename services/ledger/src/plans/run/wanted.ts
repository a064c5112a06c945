import { isClosed } from '#contracts';
import type { Attempt, ObserveStep, PlanStatus, PlanView, RetireTask, StepCommit, StepView } from '#contracts';
import type { Task, TaskHold } from '#contracts';

/*
 * What a plan wants of its tasks follows from how both stand now, never from the event that led there. So an event may
 * come late, twice or out of order.
 */

export interface Work {
  step: StepView;
  attempt: Attempt;
  taskId: string;
}

type Standing = Pick<PlanView, 'id' | 'number' | 'status' | 'amendments'>;
type Progress = Pick<ObserveStep['data'], 'status' | 'commit'>;

const OVER: PlanStatus[] = ['done', 'failed', 'discarded'];

export const workOf = ({ steps, removed }: PlanView): Work[] =>
  [...steps, ...removed].flatMap((step) =>
    step.attempts.flatMap((attempt) => (attempt.taskId ? [{ step, attempt, taskId: attempt.taskId }] : [])),
  );

/** Why an attempt no longer counts, if it does not. */
export function whyUnwanted({ status }: Standing, { superseded }: Attempt): RetireTask['data']['why'] | undefined {
  if (superseded) return 'superseded';
  return status === 'discarded' ? 'discarded' : undefined;
}

export function holdOnStep({ id: planId, number, status, amendments }: Standing, taskId: string): TaskHold | undefined {
  if (status === 'stopped' || status === 'draft') return { planId, planNumber: number, why: 'stopped' };
  const proposed = amendments.some(({ status, proposer }) => status === 'open' && proposer.taskId === taskId);
  return proposed ? { planId, planNumber: number, why: 'amendment' } : undefined;
}

export const holdOnOrigin = ({ id: planId, number, status }: Standing): TaskHold | undefined =>
  OVER.includes(status) ? undefined : { planId, planNumber: number, why: 'planned' };

function commitOf({ branch, pullRequest, ending, verdict }: Task): StepCommit | undefined {
  if (!pullRequest) return undefined;
  const sha = ending?.sha ?? pullRequest.sha;
  return { branch, sha, pullRequest: pullRequest.number, verified: verdict?.result === 'pass' && verdict.sha === sha };
}

/** Nothing until the task has had a job or is closed, since its start may yet fail. */
export function progressOf(task: Task): Progress | undefined {
  if (task.status === 'abandoned') return { status: 'failed' };
  if (isClosed(task.status)) return { status: 'done', commit: commitOf(task) };
  return task.jobs.length ? { status: 'running' } : undefined;
}

export const isNews = ({ status, commit }: Progress, known: Attempt): boolean =>
  status !== known.status ||
  (status === 'done' && (commit?.sha !== known.commit?.sha || commit?.verified !== known.commit?.verified));
