import type { Bot, BotEvent, CreateBot } from '#contracts';
import type { Decider } from '#eventing';

export const bot: Decider<Bot, CreateBot, BotEvent> = {
  name: 'bot',
  decide: (state, { data }) => (state ? [] : [{ type: 'bot.created', data }]),
  evolve: (_state, { data }) => data,
};
