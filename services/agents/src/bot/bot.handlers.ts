import { randomUUID } from 'node:crypto';
import { AddBot, ChangePersona, CreateBot, DeleteBot, DeleteKeptFiles, EditBot, EnrolBot } from '#contracts';
import { parseBotName, Refusal, RenameBot, StartBot, StopBot, StrikeBot } from '#contracts';
import { handler, handlersFor } from '#eventing';
import { bot, noSuchBot, ownedBy } from './bot.js';
import { bringToLife } from './bring-to-life.js';
import { roster } from './roster.js';

const addBot = handler(AddBot, async ({ data: { botId, by: owner, face, filesOf, ...typed } }, context) => {
  const { store, texts } = context;
  const existing = await store.load(bot, botId);
  if (existing && existing.owner !== owner) throw noSuchBot();
  if (existing) return {};
  const name = parseBotName(typed.name);
  const instructions = typed.instructions ? await texts.put(botId, 'instructions', typed.instructions) : undefined;
  const enrolment = { owner, botId, name, face, instructions, filesOf };
  const { events } = await store.run(roster, new EnrolBot(owner, enrolment)).catch(async (error: unknown) => {
    if (instructions && error instanceof Refusal) await texts.delete(instructions);
    throw error;
  });
  // Without events, an earlier call enrolled it, and the reactor finishes what that one began.
  if (events.length) await bringToLife(enrolment, context);
  return {};
});

const editBot = handler(EditBot, async ({ data: { botId, by, face, ...typed } }, { store, texts }) => {
  const before = ownedBy(by, await store.load(bot, botId)).instructions;
  await store.run(roster, new RenameBot(by, { owner: by, botId, name: parseBotName(typed.name) }));
  const isUnchanged = before !== undefined && (await texts.find(before)) === typed.instructions;
  const written =
    typed.instructions && !isUnchanged ? await texts.put(botId, randomUUID(), typed.instructions) : undefined;
  await store.run(bot, new ChangePersona(botId, { by, face, instructions: isUnchanged ? before : written }));
  if (before && before !== (await store.load(bot, botId))?.instructions) await texts.delete(before);
  return {};
});

/** Striking it here frees its name at once. A reactor does it too, in case this is cut short. */
const deleteBot = handler(DeleteBot, async (command, { store }) => {
  const { by: owner, keepFiles } = command.data;
  const receipt = await store.run(bot, command);
  if (receipt.events.length)
    await store.run(roster, new StrikeBot(owner, { owner, botId: command.streamId, keepFiles }));
  return receipt;
});

export const botHandlers = [
  ...handlersFor(bot, [CreateBot, StartBot, StopBot]),
  ...handlersFor(roster, [DeleteKeptFiles]),
  addBot,
  editBot,
  deleteBot,
];
