import { z } from 'zod';
import { fenceUntrusted, Refusal, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { Offset, PAGE_CHARS, pageOf } from '../tools/paging.js';
import { tool } from '../tools/tool.js';
import { MAX_BYTES } from './download.js';
import { Pages } from './pages.js';
import { WebSearch } from './web-search.js';

const webFetch = tool({
  name: 'web_fetch',
  readOnly: true,
  description: 'Read a web page as Markdown, or a text file as it is. It runs no scripts and has no logins.',
  input: z.object({
    url: z.string().trim().min(1).max(4000).describe('A whole http:// or https:// address.'),
    offset: Offset,
  }),
  async run({ url: address, offset }, { turn, get }) {
    const { url, status, cut, text } = await get(Pages).read(turn, address, { fresh: !offset });
    const source = clip(url, 500);
    if (status >= 300) {
      throw new Refusal(
        'not-fetched',
        `The server answered with status ${status}.\n${fenceUntrusted(source, clip(text, 1000))}`,
      );
    }
    if (!text.trim()) return 'The page has no text. It may need a browser to run its scripts.';
    return (
      (cut ? `Only the first ${MAX_BYTES / 1_000_000} MB of it were fetched.\n` : '') + pageOf(source, text, offset)
    );
  },
});

const webSearch = tool({
  name: 'web_search',
  readOnly: true,
  isAvailable: (turn, { get }) => get(WebSearch).isOffered(turn),
  description:
    'Search the web. The query goes to an outside service, so put nothing private in it. web_fetch reads a result.',
  // Brave takes no longer query.
  input: z.object({ query: z.string().trim().min(1).max(400) }),
  async run({ query }, { turn, get }) {
    const found = await get(WebSearch).search(turn, query);
    return found ? fenceUntrusted('web search', clip(found, PAGE_CHARS)) : 'Nothing was found.';
  },
});

export const webTools = [webFetch, webSearch];

export async function webInstructions(turn: Turn, { get }: Context): Promise<string | undefined> {
  if (turn.agent.kind !== 'bot') return undefined;
  return (await get(WebSearch).isOffered(turn))
    ? 'Use web_search and web_fetch for what may have changed since you were trained, and link to your sources.'
    : 'You can read a page whose address you know with web_fetch, but you cannot search the web: no search service is ' +
        'set up. If asked to, say so, and never make up results.';
}
