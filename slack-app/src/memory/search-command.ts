import { FindBot, FindTask, Search, type Hit } from '#contracts';
import type { Context } from '#eventing';
import { searchCard, type ShownHit } from '../cards/search.js';
import type { TypedCommand } from '../commands/typed-command.js';
import { linkToMessage, linkToPost } from '../home/link.js';
import { Whispers } from '../inbox/whispers.js';
import { taskCardId } from '../tasks/task-cards.js';
import { SEARCH_WORDS } from './search-words.js';

async function shown(hit: Hit, context: Context): Promise<ShownHit> {
  if (hit.botId) return { ...hit, bot: (await context.send(new FindBot({ id: hit.botId })))?.name };
  if (hit.thread) return { ...hit, link: await linkToMessage(hit.thread, context) };
  const task = await context.send(new FindTask({ id: hit.id }));
  return { ...hit, link: task && (await linkToPost(taskCardId(task), context)) };
}

export const search: TypedCommand = {
  word: 'search',
  argument: { usage: 'WORDS', pattern: SEARCH_WORDS, required: true },
  needsMention: true,
  help: 'Finds your own notes, tasks and conversations. Only you see the results.',
  async run({ id, argument, message }, context) {
    const words = argument.replace(/^["“](.*\S.*)["”]$/, '$1');
    const hits = await context.send(new Search({ personId: message.author, words }));
    const card = searchCard(words, await Promise.all(hits.map((hit) => shown(hit, context))));
    if (message.direct) return card;
    await context.get(Whispers).sendOnce(id, message, card);
    return undefined;
  },
};
