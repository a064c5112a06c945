import { coordinatorComputer, EndRevision, FindPlan, IsOutsider, queueTurn } from '#contracts';
import type { Audience, Message, PlanView } from '#contracts';
import { reactor, type Context, type Recorded, type Texts } from '#eventing';
import { openNotes, passagesWithin } from './step-detail.js';

async function promptFor(plan: PlanView, wasReturned: boolean, texts: Texts): Promise<string> {
  const why = wasReturned
    ? 'A member has returned it to planning, and the last note says why. A step that you leave as it is keeps its ' +
      'result, and one that failed is tried again. One whose words or prerequisites you change is done again, with ' +
      'those after it.'
    : 'A member has reviewed the draft, and asks for changes.';
  const how =
    'Read it with read_plan, deal with each open note, and call revise_plan. Keep the id of each step that stays. ' +
    'Only a person resolves a note or approves the plan. Then say briefly what you changed, or why you did not.';
  return passagesWithin([`Revise plan ${plan.number}. ${why} ${how}`, ...(await openNotes(plan, texts))], plan.number);
}

function audienceOf({ number, cardThread, thread }: PlanView): Audience {
  const place = cardThread ?? thread;
  if (place) return { kind: 'thread', ...place };
  // The reaction is made again, by when the card has started one.
  throw new Error(`Plan ${number} has no thread yet for its coordinator to answer in`);
}

async function askCoordinator(
  { type, streamId: planId, data: { by, turnId } }: Recorded<'plan.revision-asked' | 'plan.returned'>,
  { send, texts }: Context,
): Promise<Message[]> {
  const plan = await send(new FindPlan({ id: planId }));
  if (!plan?.revising) return [];
  const { projectId, conversationId, requester } = plan;
  // A former member's conversation, and their thread, get no more turns.
  for (const personId of new Set([by, requester])) {
    if (await send(new IsOutsider({ projectId, personId }))) return [new EndRevision(planId, { turnId })];
  }
  return [
    queueTurn({
      id: turnId,
      conversationId,
      agent: { kind: 'coordinator', projectId },
      computerId: coordinatorComputer(projectId),
      requester: by,
      audience: audienceOf(plan),
      prompt: await texts.put(projectId, `revise-${turnId}`, await promptFor(plan, type === 'plan.returned', texts)),
      revises: { planId, turnId },
    }),
  ];
}

export const revisePlans = reactor('revise-plans', {
  'plan.revision-asked': askCoordinator,
  'plan.returned': askCoordinator,

  // The rest of a turn that a cap has paused carries `revises` on.
  'lane.turn-ended': ({ data: { turn, outcome } }) =>
    turn.revises && outcome.status !== 'paused'
      ? [new EndRevision(turn.revises.planId, { turnId: turn.revises.turnId })]
      : [],
});
