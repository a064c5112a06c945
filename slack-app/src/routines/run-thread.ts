import { FindRoutine, idFrom, OpenRunThread, Refusal, type Destination, type Thread } from '#contracts';
import { handler, type Context } from '#eventing';
import { runHeading } from '../cards/routine-notices.js';
import { Outbox } from '../outbox/outbox.js';
import { voiceOf } from '../replies/speaker.js';
import { refusalOf } from '../slack/failures.js';

export const runThreadId = (runId: string): string => idFrom('run-thread', runId);

/** Under the bot's name: in the thread if there is one, and otherwise in its owner's DM. */
export async function asBot(
  { botId, owner }: { botId: string; owner: string },
  thread: Thread | undefined,
  context: Context,
): Promise<Destination> {
  const place = thread
    ? { channel: thread.channel, threadTs: thread.ts, person: owner }
    : await context.get(Outbox).directTo(owner);
  return { ...place, ...(await voiceOf({ kind: 'bot', botId }, context)) };
}

export const openRunThread = handler(OpenRunThread, async ({ data: { routineId, run } }, context) => {
  const routine = await context.send(new FindRoutine({ routineId }));
  if (!routine) throw new Refusal('no-such-routine', 'The routine was deleted.');
  try {
    const direct = await asBot(routine, undefined, context);
    const { to, ts } = await context.get(Outbox).postOnce(runThreadId(run.id), direct, [runHeading(routine, run)]);
    return { channel: to.channel, ts };
  } catch (error) {
    const code = refusalOf(error);
    throw code
      ? new Refusal('no-thread', `Slack refused the message that the run would answer under (${code}).`)
      : error;
  }
});
