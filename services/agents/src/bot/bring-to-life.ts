import { botComputer, CreateBot, HandOverDisk, type EnrolBot } from '#contracts';
import type { Context } from '#eventing';
import { bot } from './bot.js';

/** Nobody can reach an enrolled bot until it is created, so inherited files are in place before its first turn. */
export async function bringToLife({ botId, filesOf, ...creation }: EnrolBot['data'], context: Context): Promise<void> {
  if (await context.store.load(bot, botId)) return;
  if (filesOf) await context.send(new HandOverDisk({ from: botComputer(filesOf), to: botComputer(botId) }));
  await context.store.run(bot, new CreateBot(botId, creation));
}
