import { LRUCache } from 'lru-cache';
import type { Turn } from '#contracts';
import { reactor, type Context } from '#eventing';
import { Slack } from '../slack/slack.js';
import { asideOf } from '../threads/in-thread.js';
import { QUEUED, RECEIVED, STEERED } from './receipts.js';

/** Removing a reaction has a low rate limit, so it is skipped for a turn known to have none. */
const unmarked = new LRUCache<string, true>({ max: 1000 });

async function mark(
  { audience, messageTs }: Turn,
  change: 'add' | 'remove',
  name: string,
  { get }: Context,
): Promise<void> {
  if (audience.kind !== 'thread' || !messageTs) return;
  const reaction = { channel: audience.channel, timestamp: messageTs, name };
  await get(Slack).ifAllowed(({ reactions }) => reactions[change](reaction));
}

async function unmark(turn: Turn, context: Context): Promise<void> {
  if (!unmarked.has(turn.id)) await mark(turn, 'remove', QUEUED, context);
  unmarked.set(turn.id, true);
}

export const showReceipts = reactor('show-receipts', {
  'inbox.message-received': async ({ data }, context) => {
    if (await asideOf(data, context)) return;
    const reaction = { channel: data.thread.channel, timestamp: data.ts, name: RECEIVED };
    await context.get(Slack).ifAllowed(({ reactions }) => reactions.add(reaction));
  },
  'lane.turn-queued': async ({ data: { turn, ahead } }, context) => {
    unmarked.set(turn.id, ahead ? undefined : true);
    if (ahead) await mark(turn, 'add', QUEUED, context);
  },
  'lane.turn-steered': async ({ data: { turn } }, context) => {
    await mark(turn, 'add', STEERED, context);
    await unmark(turn, context);
  },
  'lane.turn-started': ({ data: { turn } }, context) => unmark(turn, context),
  'lane.turn-ended': ({ data: { turn } }, context) => unmark(turn, context),
});
