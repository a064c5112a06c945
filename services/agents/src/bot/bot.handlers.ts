import { AddBot, ChangePersona, CreateBot, DeleteBot, DeleteKeptFiles, EditBot, EnrolBot } from '#contracts';
import { RenameBot, StartBot, StopBot, StrikeBot } from '#contracts';
import { randomUUID } from 'node:crypto';
import { handler, handlersFor } from '#eventing';
import { bot, ownedBy } from './bot.js';
import { parseName } from './names.js';
import { roster } from './roster.js';

export const botHandlers = [
  ...handlersFor(bot, [CreateBot, StartBot, StopBot]),
  ...handlersFor(roster, [DeleteKeptFiles]),

  handler(AddBot, async ({ data: { botId, by: owner, face, ...typed } }, { store, texts }) => {
    const name = parseName(typed.name);
    const instructions = typed.instructions ? await texts.put(botId, randomUUID(), typed.instructions) : undefined;
    await store.run(roster, new EnrolBot(owner, { owner, botId, name, face, instructions }));
    await store.run(bot, new CreateBot(botId, { owner, name, face, instructions }));
    return {};
  }),

  handler(EditBot, async ({ data: { botId, by, face, ...typed } }, { store, texts }) => {
    ownedBy(by, await store.load(bot, botId));
    await store.run(roster, new RenameBot(by, { owner: by, botId, name: parseName(typed.name) }));
    const instructions = typed.instructions ? await texts.put(botId, randomUUID(), typed.instructions) : undefined;
    await store.run(bot, new ChangePersona(botId, { by, face, instructions }));
    return {};
  }),

  handler(DeleteBot, async (command, { store }) => {
    const { by: owner, keepFiles } = command.data;
    const receipt = await store.run(bot, command);
    await store.run(roster, new StrikeBot(owner, { owner, botId: command.streamId, keepFiles }));
    return receipt;
  }),
];
