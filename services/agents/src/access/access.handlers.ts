import { ChooseAccess, DEFAULT_ACCESS, FindAccess } from '#contracts';
import { handler } from '#eventing';
import { bot, ownedBy } from '../bot/bot.js';
import { access } from './access.js';

export const accessHandlers = [
  handler(ChooseAccess, async (command, { store }) => {
    ownedBy(command.data.by, await store.load(bot, command.streamId));
    return store.run(access, command);
  }),
  handler(FindAccess, async ({ data }, { store }) => (await store.load(access, data.botId)) ?? DEFAULT_ACCESS),
];
