import { ReadHealth, RefreshHealth, Refusal } from '#contracts';
import { healthCard } from '../cards/health.js';
import type { TypedCommand } from '../commands/typed-command.js';

export const health: TypedCommand = {
  word: 'health',
  help: 'Checks your services and connections now, in a DM.',
  needsMention: true,
  async run({ message: { author: personId, direct } }, { send }) {
    if (!direct)
      throw new Refusal('not-here', 'What you check is yours alone, so send me "health" in a direct message.');
    await send(new RefreshHealth({ personId, wait: true }));
    return healthCard(await send(new ReadHealth({ personId })));
  },
};
