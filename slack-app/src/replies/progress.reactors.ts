import { LRUCache } from 'lru-cache';
import { FindTask, isJob, type Turn } from '#contracts';
import { reactor, type Context } from '#eventing';
import { Slack } from '../slack/slack.js';

const RECEIVED = 'eyes';
const QUEUED = 'hourglass_flowing_sand';

/** Removing a reaction has a low rate limit, so it is skipped for a turn known to have none. */
const unmarked = new LRUCache<string, true>({ max: 1000 });

async function markQueued({ audience, messageTs }: Turn, change: 'add' | 'remove', { get }: Context): Promise<void> {
  if (audience.kind !== 'thread' || !messageTs) return;
  const reaction = { channel: audience.channel, timestamp: messageTs, name: QUEUED };
  await get(Slack).ifAllowed(({ reactions }) => reactions[change](reaction));
}

async function unmark(turn: Turn, context: Context): Promise<void> {
  if (!unmarked.has(turn.id)) await markQueued(turn, 'remove', context);
  unmarked.set(turn.id, true);
}

export const showReceipts = reactor('show-receipts', {
  'inbox.message-received': async ({ data: { thread, ts } }, { get }) => {
    const reaction = { channel: thread.channel, timestamp: ts, name: RECEIVED };
    await get(Slack).ifAllowed(({ reactions }) => reactions.add(reaction));
  },
  'lane.turn-queued': async ({ data: { turn, ahead } }, context) => {
    unmarked.set(turn.id, ahead ? undefined : true);
    if (ahead) await markQueued(turn, 'add', context);
  },
  'lane.turn-started': ({ data: { turn } }, context) => unmark(turn, context),
  'lane.turn-ended': ({ data: { turn } }, context) => unmark(turn, context),
});

async function setStatus({ agent, audience }: Turn, status: 'processing' | 'active', context: Context): Promise<void> {
  if (isJob(agent)) return;
  const thread =
    audience.kind === 'thread' ? audience : (await context.send(new FindTask({ id: audience.taskId })))?.thread;
  if (!thread) return;
  const session = { channel_id: thread.channel, thread_ts: thread.ts, status };
  await context.get(Slack).ifAllowed(({ agents }) => agents.sessions.setStatus(session));
}

/** Apart from the reply, so that neither can hold the other up. */
export const showAgentStatus = reactor('show-agent-status', {
  'lane.turn-started': ({ data: { turn } }, context) => setStatus(turn, 'processing', context),
  'lane.turn-ended': ({ data: { turn } }, context) => setStatus(turn, 'active', context),
});
