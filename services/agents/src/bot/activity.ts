import { botComputer, FindBotActivity, FindOwnerOfComputer } from '#contracts';
import { handler } from '#eventing';
import { bot } from './bot.js';
import { BotComputerRow, BotRows, OpenTurnRow } from './bot.rows.js';

export const activityQueries = [
  handler(FindBotActivity, async ({ data: { botId } }, { get }) => {
    const rows = await get(BotRows).current();
    if (await rows.existsBy(OpenTurnRow, { botId, running: true })) return { state: 'working' as const };
    if (await rows.existsBy(BotComputerRow, { botId, awake: true })) return { state: 'awake' as const };
    const own = await rows.findOneBy(BotComputerRow, { id: botComputer(botId) });
    return { state: 'asleep' as const, failure: own?.failure ?? undefined };
  }),

  handler(FindOwnerOfComputer, async ({ data: { computerId: id } }, { get, store }) => {
    const computer = await (await get(BotRows).current()).findOneBy(BotComputerRow, { id });
    return computer ? (await store.load(bot, computer.botId))?.owner : undefined;
  }),
];
