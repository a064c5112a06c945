import { AnswerApproval, CheckStillApproved, EndGrant, isJob, ListCardsUnderGrant } from '#contracts';
import { ListStandingGrants, Refusal, RequestApproval, RevokeGrant, writesToRepo } from '#contracts';
import type { Approval, TaskGrant } from '#contracts';
import { handler, type Context } from '#eventing';
import { noGrant } from '../answer.js';
import { approval } from '../approval.js';
import { ApprovalRow, ApprovalRows } from '../approval.rows.js';
import { checkIsDeputy, mayPush } from '../deputy/deputy.js';
import { covers, GRANT_ENDED, lapseOf, mayOffer, mayRevoke } from './rules.js';
import { grantsOfTask, grantsOfWorkspace, standingOf } from './standing.js';

type Request = RequestApproval['data'];

/** Whether a grant lets a request through, or its card can give one. */
async function termsOf(request: Request, context: Context): Promise<Partial<Request>> {
  const { agent, requester } = request.turn;
  const standing = isJob(agent) && writesToRepo(request.action) && (await standingOf(agent.taskId, context));
  if (!standing) return {};
  const grants = await grantsOfTask(agent.taskId, context);
  for (const grant of grants) {
    const { id, by, at, repo, approver } = grant;
    if (approver !== requester || lapseOf(grant, standing)) continue;
    // The approver's own access was checked when the job asked, and is again at the write.
    if (by !== approver && !(await mayPush(by, repo, context))) continue;
    return covers(grant, request, standing) ? { underGrant: { id, by, at } } : { beyondGrant: true };
  }
  return mayOffer(request, standing) ? { offersGrant: true } : {};
}

const requestApproval = handler(RequestApproval, async ({ streamId, id, data }, context) => {
  const request = { ...data, underGrant: undefined, offersGrant: undefined, beyondGrant: undefined };
  const terms = await termsOf(request, context);
  return context.store.run(approval, new RequestApproval(streamId, { ...request, ...terms }, id));
});

async function grantFrom(card: Approval, by: string, context: Context): Promise<TaskGrant> {
  const { agent, requester } = card.turn;
  const standing = isJob(agent) ? await standingOf(agent.taskId, context) : undefined;
  if (standing?.workspace.grantsOff) {
    throw new Refusal('grants-off', "The workspace's owner has turned off approving for a whole task. Press Approve.");
  }
  if (!standing || !mayOffer(card, standing)) throw noGrant();
  const { task, workspace } = standing;
  const { id: taskId, number, repo, branch, requester: holder, moves = 0 } = task;
  const at = new Date().toISOString();
  return { taskId, number, repo, branch, holder, moves, workspaceId: workspace.id, approver: requester, by, at };
}

const answerApproval = handler(AnswerApproval, async ({ streamId, id, data }, context) => {
  const card = await context.store.load(approval, streamId);
  const asDeputy = card && data.by !== card.turn.requester ? true : undefined;
  if (card && asDeputy) await checkIsDeputy(data.by, card, context);
  const grant = data.forTask && card?.status === 'pending' ? await grantFrom(card, data.by, context) : undefined;
  return context.store.run(approval, new AnswerApproval(streamId, { ...data, asDeputy, grant }, id));
});

const revokeGrant = handler(RevokeGrant, async ({ data: { cardId, by } }, context) => {
  const { store } = context;
  const card = await store.load(approval, cardId);
  const grant = (card?.underGrant ? await store.load(approval, card.underGrant.id) : card)?.grant;
  const standing = grant && (await standingOf(grant.taskId, context));
  if (!standing || !mayRevoke(by, grant, standing)) {
    throw new Refusal(
      'may-not-revoke',
      "Only the person who asked for this work, a deputy or the workspace's owner can revoke this.",
    );
  }
  // An old card's button must not end a grant that was given since.
  if (grant.ended) return {};
  for (const { id } of await grantsOfTask(grant.taskId, context)) {
    await store.run(approval, new EndGrant(id, { why: 'revoked', by }));
  }
  return {};
});

/** A pause or an outage of GitHub can outlast the authority on which a card was approved. */
const checkStillApproved = handler(CheckStillApproved, async ({ data: { id } }, context) => {
  const card = await context.store.load(approval, id);
  if (card?.underGrant) {
    const grant = (await context.store.load(approval, card.underGrant.id))?.grant;
    if (!grant || lapseOf(grant, await standingOf(grant.taskId, context))) throw new Refusal('lapsed', GRANT_ENDED);
  }
  if (card?.answeredBy && card.answeredBy !== card.turn.requester) {
    await checkIsDeputy(card.answeredBy, card, context).catch((error: unknown) => {
      throw error instanceof Refusal
        ? new Refusal('lapsed', 'The deputy who approved it no longer may. Ask again.')
        : error;
    });
  }
  return {};
});

const listStandingGrants = handler(ListStandingGrants, async ({ data: { workspaceId, personId } }, context) => {
  const grants = await grantsOfWorkspace(workspaceId, context);
  const standings = await Promise.all(grants.map(({ taskId }) => standingOf(taskId, context)));
  return grants.filter((grant, index) => {
    const standing = standings[index];
    return standing && !lapseOf(grant, standing) && mayRevoke(personId, grant, standing);
  });
});

const listCardsUnderGrant = handler(ListCardsUnderGrant, async ({ data: { id } }, { get }) =>
  (await (await get(ApprovalRows).current()).findBy(ApprovalRow, { underGrant: id })).map((row) => row.id),
);

export const grantHandlers = [
  requestApproval,
  answerApproval,
  revokeGrant,
  checkStillApproved,
  listStandingGrants,
  listCardsUnderGrant,
];
