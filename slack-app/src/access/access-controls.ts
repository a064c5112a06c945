import { AccessMode, ChooseAccess, FindAccess, ListBots, parseOrRefuse, Refusal } from '#contracts';
import { ACCESS, accessModal } from '../cards/access.js';
import type { Controls } from '../controls/controls.js';

export const accessControls: Controls = {
  buttons: {
    async [ACCESS]({ user, value }, { send }) {
      const bot = (await send(new ListBots({ owner: user }))).find(({ id }) => id === value);
      if (!bot) throw new Refusal('not-yours', 'You have no such bot.');
      return accessModal(bot, await send(new FindAccess({ botId: bot.id })));
    },
  },

  forms: {
    async [ACCESS]({ user, metadata, values }, { send }) {
      const mode = parseOrRefuse(AccessMode, values[ACCESS], 'access mode');
      await send(new ChooseAccess(metadata, { mode, by: user }));
    },
  },
};
