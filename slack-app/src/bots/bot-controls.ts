import { randomUUID } from 'node:crypto';
import { AddBot, DeleteBot, DeleteKeptFiles, EditBot, FindPerson, idFrom, ListBots, ListKeptFiles } from '#contracts';
import { Refusal, StartBot, StopBot, type BotView } from '#contracts';
import type { Context } from '#eventing';
import { DELETE_FILES, deleteBotModal, editBotModal, newBotModal } from '../cards/bot-modals.js';
import { BOTS } from '../cards/bots.js';
import { COMMANDS } from '../commands/commands.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { EXPLANATIONS } from '../people/admission.js';
import { exclusionFor } from '../people/people.js';
import { profileIn } from './profile.js';

async function ownBot({ user: owner, value }: Press, { send }: Context): Promise<BotView> {
  const bot = (await send(new ListBots({ owner }))).find(({ id }) => id === value);
  if (!bot) throw new Refusal('not-yours', 'You have no such bot.');
  return bot;
}

/** Whoever may not message a bot may not make one or switch one on. */
async function requireWelcome(user: string, context: Context): Promise<void> {
  const exclusion = await exclusionFor({ user }, context);
  if (exclusion) throw new Refusal('excluded', EXPLANATIONS[exclusion]);
  const person = await context.send(new FindPerson({ id: user }));
  if (!person?.github) throw new Refusal('not-signed-in', 'Sign in with GitHub first.');
}

function underName(error: unknown): never {
  throw error instanceof Refusal && error.code === 'bad-name' ? new FieldError('name', error.message) : error;
}

export const botControls: Controls = {
  buttons: {
    async [BOTS.create]({ user }, context) {
      await requireWelcome(user, context);
      return newBotModal(randomUUID());
    },

    async [BOTS.inherit]({ user: owner, value }, { send }) {
      const files = (await send(new ListKeptFiles({ owner }))).find(({ botId }) => botId === value);
      if (!files) throw new Refusal('no-files', 'Those files have been deleted, or given to another bot.');
      return newBotModal(randomUUID(), files);
    },

    async [BOTS.edit](press, context) {
      const bot = await ownBot(press, context);
      const instructions = bot.instructions && (await context.texts.find(bot.instructions));
      return editBotModal(bot.id, { ...bot, instructions });
    },

    async [BOTS.start]({ user: by, value }, context) {
      await requireWelcome(by, context);
      await context.send(new StartBot(value, { by }));
    },

    async [BOTS.stop]({ user: by, value }, { send }) {
      await send(new StopBot(value, { by }));
    },

    [BOTS.delete]: async (press, context) => deleteBotModal(await ownBot(press, context)),

    async [BOTS.deleteFiles]({ user: owner, value: botId }, { send }) {
      await send(new DeleteKeptFiles(owner, { owner, botId }));
    },
  },

  forms: {
    async [BOTS.create]({ user: by, metadata, values }, context) {
      const [nonce = '', filesOf] = metadata.split('/');
      const profile = profileIn(values, COMMANDS);
      await requireWelcome(by, context);
      const botId = idFrom('bot', by, nonce);
      await context.send(new AddBot({ ...profile, botId, by, filesOf: filesOf || undefined })).catch(underName);
    },

    async [BOTS.edit]({ user: by, metadata: botId, values }, { send }) {
      await send(new EditBot({ ...profileIn(values, COMMANDS), botId, by })).catch(underName);
    },

    async [BOTS.delete]({ user: by, metadata: botId, values }, { send }) {
      await send(new DeleteBot(botId, { by, keepFiles: values.files !== DELETE_FILES }));
    },
  },
};
