import { z } from 'zod';
import { fenceUntrusted, HitKind, Id, isPrivate, ReadHit, Refusal, Search, SearchWords, type Hit } from '#contracts';
import { Offset, pageOf } from '../tools/paging.js';
import { tool } from '../tools/tool.js';

const lineOf = ({ kind, id, title, at, snippet }: Hit): string =>
  JSON.stringify({ kind, id, title, at, snippet: snippet.map(({ text }) => text).join('') });

const search = tool({
  name: 'search',
  readOnly: true,
  offeredTo: isPrivate,
  description:
    "Search your owner's notes, tasks and earlier conversations, not the web. It matches words, not meanings, so give " +
    'a few telling ones. read_search_hit gives a hit in full.',
  input: z.object({ words: SearchWords, kind: HitKind.optional().describe('Only hits of this kind.') }),
  async run(input, { turn, send }) {
    const hits = await send(new Search({ ...input, personId: turn.requester, exceptTurn: turn.id }));
    if (!hits[0]) return 'Nothing was found. Try other words.';
    const heading = hits[0].complete ? 'Best first:' : 'Nothing has all the words. These have some:';
    return `${heading}\n${fenceUntrusted('search', hits.map(lineOf).join('\n'))}`;
  },
});

const readSearchHit = tool({
  name: 'read_search_hit',
  readOnly: true,
  offeredTo: isPrivate,
  description: 'Read the whole note, task or conversation that search found.',
  input: z.object({ kind: HitKind, id: Id, offset: Offset }),
  async run({ kind, id, offset }, { turn, send }) {
    const text = await send(new ReadHit({ kind, id, personId: turn.requester }));
    if (text === undefined)
      throw new Refusal('unknown-hit', `Your owner has no such ${kind}. It may have been deleted.`);
    return pageOf(kind, text, offset);
  },
});

export const searchTools = [search, readSearchHit];
