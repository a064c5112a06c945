import { endTurn, idFrom, isJob, queueTurn, textOwnerOf, withReply } from '#contracts';
import { reactor } from '#eventing';
import { grantedCall } from '../access/granted-call.js';

export const followCards = reactor('follow-cards-with-turns', {
  'approval.parked': ({ data: { turn } }) => [endTurn(turn, { status: 'parked' })],

  'approval.closed': async ({ streamId, data: { turn, via, note, reply, quiet } }, context) => {
    // A job needs a place before it resumes, which is the ledger's business.
    if (via === 'call' || quiet || isJob(turn.agent)) return [];
    const id = idFrom('outcome', streamId);
    const { texts } = context;
    const call = await grantedCall(streamId, context);
    const words = call ? `${note}\n\n${call}` : await withReply(note, reply, texts);
    const prompt = await texts.put(textOwnerOf(turn.agent), id, words);
    return [queueTurn({ ...turn, id, prompt, messageTs: undefined, grant: call ? streamId : undefined })];
  },
});
