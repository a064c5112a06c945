import { z } from 'zod';
import { FindWork, Id, idFrom, parseOrRefuse, Refusal, StopWork } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { notice } from '../cards/notices.js';
import { Slack } from '../slack/slack.js';

const Payload = z.object({ event: z.object({ type: z.literal('agent_session_stopped') }).loose() });
const Press = z.object({ channel: z.string().min(1), thread_ts: z.string().min(1), user: Id, event_ts: z.string() });

/** Acts on a press of Slack's own stop button, if that is what a payload holds. It runs before the ack, so none is lost. */
export async function pressStop(payload: unknown, context: Context): Promise<void> {
  const event = Payload.safeParse(payload).data?.event;
  if (!event) return;
  const { channel, thread_ts, user, event_ts } = parseOrRefuse(Press, event, 'Slack stop');
  const [id, slack] = [idFrom('stop-button', channel, event_ts), context.get(Slack)];
  const scope = { by: user, channel, threadTs: thread_ts };
  try {
    await causedBy({ causationId: id, actor: user }, () => context.send(new StopWork({ ...scope, id })));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { text } = notice(error.message);
    await slack.ifAllowed(({ chat }) => chat.postEphemeral({ channel, thread_ts, user, text }));
  }
  // Slack leaves the status to the app, and it may have been showing work that was already over.
  const { turns, others } = await context.send(new FindWork(scope));
  if (turns.length || others.length) return;
  await slack.ifAllowed(({ agents }) =>
    agents.sessions.setStatus({ channel_id: channel, thread_ts, status: 'active' }),
  );
}
