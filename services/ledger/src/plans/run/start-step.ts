import { randomUUID } from 'node:crypto';
import { DispatchJob, FailStart, FileTask, FindTask, idFrom, IsOutsider, OrphanPlan } from '#contracts';
import { readStep, type PlanView } from '#contracts';
import { Unavailable, type Context } from '#eventing';
import { clip, messageOf } from '#platform';
import { acceptanceOf, detailOf } from './step-detail.js';
import { progressOf, type Work } from './wanted.js';

/** The bus names each call that a failure came through, which tells a person nothing. */
const CALLS_ON_THE_WAY = /^(?:\w+\.[\w-]+ failed: )+/;

async function file(plan: PlanView, { step, attempt, taskId }: Work, context: Context): Promise<void> {
  const { id: planId, number: planNumber, projectId, requester, files } = plan;
  await context.send(
    new FileTask({
      ...{ taskId, projectId, requester, files, title: step.title },
      thread: plan.cardThread ?? plan.thread,
      conversationId: `step-${taskId}`,
      detail: await detailOf(plan, step, context),
      acceptance: acceptanceOf(await readStep(step, context.texts)),
      step: { planId, planNumber, stepId: step.id, bases: attempt.bases ?? [] },
    }),
  );
}

/** Stops the plan if the person that it runs for has left, and says so. */
export async function stopIfOrphaned(
  { id, projectId, requester: personId }: Pick<PlanView, 'id' | 'projectId' | 'requester'>,
  { send }: Context,
): Promise<boolean> {
  const hasLeft = await send(new IsOutsider({ projectId, personId }));
  if (hasLeft) await send(new OrphanPlan(id, { personId }, randomUUID()));
  return hasLeft;
}

/** Files the step's task and sends its first engineer. Both ids derive from the attempt, so neither happens twice. */
export async function startStep(plan: PlanView, work: Work, context: Context): Promise<void> {
  const { send } = context;
  const { step, attempt, taskId } = work;
  if (await stopIfOrphaned(plan, context)) return;
  try {
    if (!(await send(new FindTask({ id: taskId })))) await file(plan, work, context);
    await send(new DispatchJob({ taskId, jobId: idFrom('job', taskId), kind: 'engineer', requester: plan.requester }));
  } catch (error) {
    // This passes by itself. A rate limit is not waited out, since a stop would wait behind it for up to an hour.
    if (error instanceof Unavailable) throw error;
    const task = await send(new FindTask({ id: taskId }));
    // A member was quicker, and had a job sent or the task closed.
    if (task && progressOf(task)) return;
    const reason = clip(messageOf(error).replace(CALLS_ON_THE_WAY, ''), 2000);
    await send(new FailStart(plan.id, { stepId: step.id, attempt: attempt.attempt, reason }, randomUUID()));
  }
}
