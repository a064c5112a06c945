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

const amendmentCardId = ({ id }: PlanView, amendmentId: string): string => idFrom('amendment-card', id, amendmentId);

const checkpointCardId = ({ id, requester }: PlanView, stepId: string, attempt: number): string =>
  idFrom('checkpoint-card', id, requester, stepId, attempt);

export const openAmendmentCardIds = (plan: PlanView): string[] =>
  plan.amendments
    .filter(({ status }) => status === 'open')
    .map(({ amendmentId }) => amendmentCardId(plan, amendmentId));

export const unansweredCheckpointCardIds = (plan: PlanView): string[] =>
  [...plan.steps, ...plan.removed].flatMap(({ id, attempts }) =>
    attempts
      .filter(({ taskId, answer }) => !taskId && !answer)
      .map(({ attempt }) => checkpointCardId(plan, id, attempt)),
  );

export async function showAmendment({ plan, to }: ShownPlan, amendmentId: string, context: Context): Promise<void> {
  const amendment = plan.amendments.find((each) => each.amendmentId === amendmentId);
  if (!amendment) return;
  const card = amendmentCard(plan, amendment, await readAmendment(amendment, context));
  await context.get(Outbox).show(amendmentCardId(plan, amendmentId), to, card);
}

export async function showCheckpoint(
  { plan, to }: ShownPlan,
  which: { stepId: string; attempt: number },
  context: Context,
): Promise<void> {
  const checkpoint = await readCheckpoint(plan, which, context);
  if (!checkpoint) return;
  const outbox = context.get(Outbox);
  const id = checkpointCardId(plan, which.stepId, which.attempt);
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
