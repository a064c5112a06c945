import type { KnownBlock } from '@slack/types';
import type { Hit } from '#contracts';
import { clip } from '#platform';
import { context, section, span, type Card, type Text } from './blocks.js';
import { counted, escaped, link, oneLine } from './text.js';

export type ShownHit = Pick<Hit, 'kind' | 'title' | 'snippet' | 'at' | 'complete'> & { link?: string; bot?: string };

const KINDS = { note: 'Note', task: 'Task', conversation: 'Thread' };
// Ten hits must fit in one message.
const MAX_LINK = 300;

const HINT =
  'This searched your notes, tasks and conversations. To have your bot search elsewhere, write “please search …”.';

function headingOf({ kind, title, at, link: url, bot }: ShownHit): string {
  const name = link(url && url.length <= MAX_LINK ? url : undefined, escaped(oneLine(title), 260));
  const date = `<!date^${Math.floor(Date.parse(at) / 1000)}^{date_short_pretty}|${at.slice(0, 10)}>`;
  return [`*${KINDS[kind]}*`, name, bot && `kept by ${escaped(oneLine(bot), 80)}`, date].filter(Boolean).join('  ·  ');
}

/** A bracket and the rest of a mention could fall in two pieces, so no bracket ends one. */
const snippetBlock = ({ snippet }: ShownHit): KnownBlock => ({
  type: 'rich_text',
  elements: [
    {
      type: 'rich_text_quote',
      elements: snippet.map(({ text, matched }) =>
        span(oneLine(text).replace(/<$/, '‹'), matched ? 'bold' : undefined),
      ),
    },
  ],
});

export function searchCard(words: string, hits: ShownHit[]): Card<Text> {
  const asked = `“${escaped(oneLine(clip(words, 100)), 200)}”`;
  const count = counted(hits.length, 'result');
  const found = hits[0]?.complete ? `${count} for ${asked}` : `Nothing has all of ${asked}. ${count} with some of it`;
  const text = hits.length ? found : `Nothing found for ${asked}.`;
  const rows = hits.flatMap((hit) => [section(headingOf(hit)), ...(hit.snippet.length ? [snippetBlock(hit)] : [])]);
  const headings = hits.map((hit) => section(headingOf(hit)));
  return [
    { text, blocks: [section(text), ...rows, context(HINT)] },
    { text, blocks: [section(text), ...headings, context(HINT)] },
  ];
}
