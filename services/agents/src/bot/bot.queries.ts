import { FindBot, ListBots, ListKeptFiles, type BotView } from '#contracts';
import { handler, type Context } from '#eventing';
import { bot } from './bot.js';
import { firstRoster, roster, type Roster } from './roster.js';

const rosterOf = async (owner: string, { store }: Context): Promise<Roster> =>
  (await store.load(roster, owner)) ?? firstRoster(owner);

export async function findBot(id: string, context: Context): Promise<BotView | undefined> {
  const state = await context.store.load(bot, id);
  if (!state) return undefined;
  const place = (await rosterOf(state.owner, context)).find(({ botId }) => botId === id);
  return { ...state, id, name: place?.name ?? state.name };
}

export async function botsOf(owner: string, context: Context): Promise<BotView[]> {
  const living = (await rosterOf(owner, context)).filter(({ status }) => status === 'living');
  const found = await Promise.all(
    living.map(async ({ botId: id, name }) => {
      const state = await context.store.load(bot, id);
      return state && !state.deleted ? [{ ...state, id, name }] : [];
    }),
  );
  return found.flat();
}

export const botQueries = [
  handler(FindBot, ({ data }, context) => findBot(data.id, context)),
  handler(ListBots, ({ data }, context) => botsOf(data.owner, context)),
  handler(ListKeptFiles, async ({ data }, context) =>
    (await rosterOf(data.owner, context)).filter(({ status }) => status === 'files-kept'),
  ),
];
