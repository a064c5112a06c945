import { FindBotActivity, FindPick, ListBots, ListKeptFiles } from '#contracts';
import { botRowBlocks, keptFilesBlocks, newBotBlock, NO_BOTS } from '../cards/bots.js';
import type { HomeList, Row } from '../home/list.js';
import { botRowButtons } from './row-buttons.js';

export const yourBots: HomeList = {
  id: 'bots',
  title: 'Your bots',
  empty: NO_BOTS,
  footer: newBotBlock(),

  async rows(owner, context) {
    const { send } = context;
    const [bots, kept] = await Promise.all([send(new ListBots({ owner })), send(new ListKeptFiles({ owner }))]);
    const living = bots.map((bot, index): Row => async () => {
      const [activity, pick, more] = await Promise.all([
        send(new FindBotActivity({ botId: bot.id })),
        send(new FindPick({ kind: 'bot', id: bot.id })),
        Promise.all(botRowButtons.map(async (buttonFor) => buttonFor(bot, context))),
      ]);
      return botRowBlocks({ bot, isDefault: index === 0, activity, pick, more });
    });
    return [
      ...living,
      ...kept.map(
        (files): Row =>
          () =>
            keptFilesBlocks(files),
      ),
    ];
  },
};
