import { endTurn, FinishRun, isJob, outcomeIdOf, queueTurn, textOwnerOf, withReply, type Turn } from '#contracts';
import { reactor, type Context } from '#eventing';
import { grantedCall } from '../access/granted-call.js';
import { bot } from '../bot/bot.js';
import { leaveNews } from '../news/news.js';
import { timetable } from '../routine/timetable.js';
import { wasStopped } from '../work/stop-work.js';

/** A stop withdraws the cards that wait, but not one that was answered just before it, such as a push that is landing. */
async function isCutOff(turn: Turn, context: Context): Promise<boolean> {
  if (await wasStopped(turn, context)) return true;
  return turn.agent.kind === 'bot' && Boolean((await context.store.load(bot, turn.agent.botId))?.stopped);
}

/** No further turn will come to end it. */
async function endRunOf({ agent, routine }: Turn, at: string, { store }: Context): Promise<void> {
  if (agent.kind !== 'bot' || !routine) return;
  const ending = { routineId: routine.id, runId: routine.runId, outcome: { status: 'stopped', at } } as const;
  await store.run(timetable, new FinishRun(agent.botId, ending));
}

export const followCards = reactor('follow-cards-with-turns', {
  'approval.parked': ({ data: { turn } }) => [endTurn(turn, { status: 'parked' })],

  'approval.closed': async ({ streamId, time, data: { turn, via, note, reply, quiet } }, context) => {
    // A job needs a place before it resumes, which is the ledger's business.
    if (via === 'call' || quiet || isJob(turn.agent)) return [];
    const id = outcomeIdOf(streamId);
    const { texts } = context;
    const call = await grantedCall(streamId, context);
    const words = call ? `${note}\n\n${call}` : await withReply(note, reply, texts);
    if (await isCutOff(turn, context)) {
      // An approved call has not run, and its approval lapses.
      if (!call) await leaveNews(turn, id, words, context);
      await endRunOf(turn, time, context);
      return [];
    }
    const prompt = await texts.put(textOwnerOf(turn.agent), id, words);
    return [queueTurn({ ...turn, id, prompt, messageTs: undefined, grant: call ? streamId : undefined })];
  },
});
