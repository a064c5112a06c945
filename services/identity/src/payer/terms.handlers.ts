import { BorrowCopilotAccess, FindJobTerms, FindTerms, isJob, modelUserOf, RecordTerms, SettleTerms } from '#contracts';
import { idFrom, Refusal, RequestSignIn, type Turn, type TurnTerms } from '#contracts';
import { handler, type Context } from '#eventing';
import { termsOf } from './choose.js';
import { Copilot } from './copilot.js';
import { modelPick, pickId, turnTerms } from './deciders.js';
import { offerFor } from './offers.js';
import { jobRowId, LatestTermsRow, PayerRows } from './payer.rows.js';

const latest = async (id: string, { get }: Context): Promise<TurnTerms | undefined> =>
  (await (await get(PayerRows).current()).findOneBy(LatestTermsRow, { id }))?.terms;

/** The broker sees to the card when a token is refused. Someone who has none gets it here. */
async function offerSignIn(error: unknown, { id, requester }: Turn, { send }: Context): Promise<never> {
  if (error instanceof Refusal && error.code === 'not-signed-in') {
    const attemptId = idFrom('sign-in', id);
    await send(new RequestSignIn(requester, { attemptId, cardId: attemptId, again: false }, attemptId));
  }
  throw error;
}

export const termsHandlers = [
  handler(SettleTerms, async ({ data: { turn } }, context) => {
    const { store } = context;
    const { id, agent, conversationId, requester } = turn;
    const settled = await store.load(turnTerms, id);
    if (settled) return settled;

    const user = modelUserOf(agent);
    const [pick, offer] = await Promise.all([
      store.load(modelPick, pickId(user)),
      offerFor(user, requester, context).catch((error: unknown) => offerSignIn(error, turn, context)),
    ]);
    const terms = termsOf(pick ?? {}, offer);
    terms.blind = offer.models.find((model) => model.id === terms.model)?.blind;
    if (terms.note && terms.note === (await latest(conversationId, context))?.note) terms.repeated = true;
    const job = isJob(agent) ? { taskId: agent.taskId, kind: agent.kind } : undefined;
    await store.run(turnTerms, new RecordTerms(id, { ...terms, conversationId, job }, id));
    // A racing call may have been first.
    return (await store.load(turnTerms, id)) ?? terms;
  }),

  handler(FindTerms, ({ data }, { store }) => store.load(turnTerms, data.turnId)),

  handler(FindJobTerms, async ({ data: { taskId } }, context) => {
    const [engineer, verifier] = await Promise.all([
      latest(jobRowId(taskId, 'engineer'), context),
      latest(jobRowId(taskId, 'verifier'), context),
    ]);
    return { ...(engineer && { engineer }), ...(verifier && { verifier }) };
  }),

  handler(BorrowCopilotAccess, ({ data }, { get }) => get(Copilot).access(data.payer, data.refused)),
];
