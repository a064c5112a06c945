import { botComputer, endTurn, RecordBotWaking, RetireComputer, StrikeBot, WithdrawApproval } from '#contracts';
import type { Bot, Turn } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { bot } from './bot.js';
import { BotComputerRow, BotRows, LastStopRow } from './bot.rows.js';
import { bringToLife } from './bring-to-life.js';
import { roster } from './roster.js';
import { DELETED, ordersToDelete, ordersToStop, purge } from './wind-down.js';

export const carryOutBotChanges = reactor('carry-out-bot-changes', {
  'roster.enrolled': ({ data }, context) => bringToLife(data, context),
  'roster.files-deleted': ({ data }) => [new RetireComputer(botComputer(data.botId), { keepDisk: false })],
  'bot.stopped': ({ streamId, sequence }, context) => ordersToStop(streamId, sequence, context),
  'bot.deleted': async ({ streamId: botId, data }, context) => {
    await context.store.run(roster, new StrikeBot(data.owner, { ...data, botId }));
    await purge(botId, context);
    return ordersToDelete(botId, data.keepFiles, context);
  },
});

async function botOf({ agent }: Turn, { store }: Context): Promise<(Bot & { id: string }) | undefined> {
  if (agent.kind !== 'bot') return undefined;
  const state = await store.load(bot, agent.botId);
  return state && { ...state, id: agent.botId };
}

export const wakeStoppedBots = reactor('wake-stopped-bots', {
  'lane.turn-queued': async ({ sequence, data: { turn } }, context) => {
    const found = await botOf(turn, context);
    if (!found?.stopped) return;
    const stop = await (await context.get(BotRows).current()).findOneBy(LastStopRow, { id: found.id });
    if (stop && stop.sequence < sequence) await context.store.run(bot, new RecordBotWaking(found.id, {}));
  },
});

/** Until its computer is off, an agent can still add to a transcript or send a file. */
async function purgeOnceOff({ streamId: id }: Recorded, context: Context): Promise<void> {
  const computer = await (await context.get(BotRows).current()).findOneBy(BotComputerRow, { id });
  if (computer && (await context.store.load(bot, computer.botId))?.deleted) await purge(computer.botId, context);
}

/** For what was already on its way when a bot was deleted. */
export const clearUpAfterDeletedBots = reactor('clear-up-after-deleted-bots', {
  'lane.turn-queued': async ({ data: { turn } }, context) => {
    const found = await botOf(turn, context);
    if (!found?.deleted) return [];
    await purge(found.id, context);
    return [
      endTurn(turn, { status: 'stopped', reason: DELETED }),
      new RetireComputer(turn.computerId, { keepDisk: turn.computerId === botComputer(found.id) }),
    ];
  },
  'approval.requested': async ({ streamId, data: { turn } }, context) =>
    (await botOf(turn, context))?.deleted ? [new WithdrawApproval(streamId, { reason: DELETED, quiet: true })] : [],
  'computer.stopped': purgeOnceOff,
  'computer.removed': purgeOnceOff,
});
