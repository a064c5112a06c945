import { ListRoutines } from '#contracts';
import { routinesCard } from '../cards/routine-notices.js';
import type { TypedCommand } from '../commands/typed-command.js';

export const routines: TypedCommand = {
  word: 'routines',
  help: 'Lists your routines and deferred checks, and lets you cancel a check.',
  async run({ message: { author, direct, thread } }, { send }) {
    const all = await send(new ListRoutines({ owner: author }));
    const ofThread = all.filter(
      ({ origin }) => origin?.thread.channel === thread.channel && origin.thread.ts === thread.ts,
    );
    if (!direct) return routinesCard(ofThread, { here: true });
    // The list may be cut short, so what can be cancelled from it comes first.
    const ordered = new Set([...ofThread, ...all.filter(({ origin }) => origin), ...all]);
    return routinesCard([...ordered], { here: false });
  },
};
