import { endTurn, idFrom, isJob, queueTurn, textOwnerOf, withReply } from '#contracts';
import { reactor } from '#eventing';

export const followCards = reactor('follow-cards-with-turns', {
  'approval.parked': ({ data: { turn } }) => [endTurn(turn, { status: 'parked' })],

  'approval.closed': async ({ streamId, data: { turn, via, note, reply } }, { texts }) => {
    // A job needs a place before it resumes, which is the ledger's business.
    if (via === 'call' || isJob(turn.agent)) return [];
    const id = idFrom('outcome', streamId);
    const prompt = await texts.put(textOwnerOf(turn.agent), id, await withReply(note, reply, texts));
    return [queueTurn({ ...turn, id, prompt, messageTs: undefined })];
  },
});
