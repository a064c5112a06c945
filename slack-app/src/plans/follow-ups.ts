import { currentAttempt, idFrom, type Destination, type PlanView } from '#contracts';
import type { Context } from '#eventing';
import { amendmentCard } from '../cards/plan-amendment.js';
import { checkpointCard, isAnswerable } from '../cards/plan-checkpoint.js';
import { Outbox } from '../outbox/outbox.js';
import { readAmendment, readCheckpoint } from './load.js';

export interface ShownPlan {
  plan: PlanView;
  /** The thread of its card. */
  to: Destination;
}

export async function showAmendment({ plan, to }: ShownPlan, amendmentId: string, context: Context): Promise<void> {
  const amendment = plan.amendments.find((each) => each.amendmentId === amendmentId);
  if (!amendment) return;
  const card = amendmentCard(plan, amendment, await readAmendment(amendment, context));
  await context.get(Outbox).show(idFrom('amendment-card', plan.id, amendmentId), to, card);
}

export async function showCheckpoint(
  { plan, to }: ShownPlan,
  which: { stepId: string; attempt: number },
  context: Context,
): Promise<void> {
  const checkpoint = await readCheckpoint(plan, which, context);
  if (!checkpoint) return;
  const outbox = context.get(Outbox);
  const id = idFrom('checkpoint-card', plan.id, plan.requester, which.stepId, which.attempt);
  const { attempt } = checkpoint;
  const isNews = isAnswerable(plan, attempt) || (attempt.answer && !attempt.superseded);
  if (isNews || (await outbox.find(id))) await outbox.show(id, to, checkpointCard(plan, checkpoint));
}

/** Their buttons come and go with the plan's status. */
export async function showWaitingCheckpoints(shown: ShownPlan, context: Context): Promise<void> {
  for (const step of shown.plan.steps) {
    const attempt = currentAttempt(step);
    if (attempt?.status === 'waiting') await showCheckpoint(shown, { ...attempt, stepId: step.id }, context);
  }
}
