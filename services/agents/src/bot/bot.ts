import { Refusal } from '#contracts';
import type { Bot, BotEvent, ChangePersona, CreateBot, DeleteBot, RecordBotWaking, StartBot } from '#contracts';
import type { StopBot } from '#contracts';
import type { Decider } from '#eventing';

type BotCommand = CreateBot | ChangePersona | StartBot | StopBot | RecordBotWaking | DeleteBot;

export const noSuchBot = (): Refusal => new Refusal('not-yours', 'You have no such bot.');

export function ownedBy(by: string, state: Bot | undefined): Bot {
  if (state?.owner !== by) throw noSuchBot();
  if (state.deleted) throw new Refusal('bot-deleted', 'That bot has been deleted.');
  return state;
}

export const bot: Decider<Bot, BotCommand, BotEvent> = {
  name: 'bot',

  decide(state, { type, data }) {
    switch (type) {
      // A deleted bot keeps its state, so no later sign-in brings a Chief of Staff back.
      case 'bot.create':
        return state ? [] : [{ type: 'bot.created', data }];
      case 'bot.change-persona': {
        const { by, face, instructions } = data;
        const before = ownedBy(by, state);
        const unchanged = before.face === face && before.instructions === instructions;
        return unchanged ? [] : [{ type: 'bot.persona-changed', data: { face, instructions } }];
      }
      case 'bot.start':
        return [{ type: 'bot.started', data: { owner: ownedBy(data.by, state).owner } }];
      case 'bot.stop':
        return [{ type: 'bot.stopped', data: { owner: ownedBy(data.by, state).owner } }];
      case 'bot.record-waking':
        return state?.stopped && !state.deleted ? [{ type: 'bot.woken', data: { owner: state.owner } }] : [];
      case 'bot.delete':
        if (state?.deleted && state.owner === data.by) return [];
        return [{ type: 'bot.deleted', data: { owner: ownedBy(data.by, state).owner, keepFiles: data.keepFiles } }];
    }
  },

  evolve(state, { type, data }) {
    switch (type) {
      case 'bot.created':
        return { ...data, stopped: false, deleted: false };
      case 'bot.persona-changed':
        return state && { ...state, face: data.face, instructions: data.instructions };
      case 'bot.started':
      case 'bot.woken':
      case 'bot.stopped':
        return state && { ...state, stopped: type === 'bot.stopped' };
      case 'bot.deleted':
        return state && { ...state, deleted: true, instructions: undefined };
    }
  },
};
