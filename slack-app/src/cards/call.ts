import type { Call } from '#contracts';
import { plainPassage, richText } from './blocks.js';
import type { Face } from './face.js';
import { chunks, oneLine } from './text.js';

const PER_MESSAGE = 8000;

const TITLES: Record<Call['what'], string> = { command: 'Run a command', edit: 'Edit a file', tool: 'Use a tool' };

export function callFace({ what, title }: Call, detail: string): Face {
  const [first, ...rest] = chunks(detail, PER_MESSAGE);
  return {
    title: TITLES[what],
    gist: oneLine(title),
    passages: [{ heading: oneLine(title), quote: first }, ...(rest.length ? [{ heading: 'It goes on below.' }] : [])],
    rest: rest.map((quote, index) => {
      const text = `Part ${index + 2} of ${rest.length + 1}`;
      return [
        { text, blocks: [richText({ heading: text, quote })] },
        { text, blocks: plainPassage({ heading: text, quote }) },
      ];
    }),
    promise: 'Nothing runs until you approve, and then only what is shown here.',
    declined: 'Nothing ran.',
  };
}
