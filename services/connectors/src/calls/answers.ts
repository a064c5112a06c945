import { MAX_RESULT_IMAGES, type CallAnswer } from '#contracts';
import { clip } from '#platform';
import type { ConnectorFailure } from '../mcp/failure.js';
import type { McpResult } from '../mcp/mcp-client.js';

type Block = McpResult['content'][number];

/** An answer has to fit in one message, and in one stored text. */
export const MAX_BYTES = 900_000;

export const refused = (text: string): CallAnswer => ({ outcome: 'refused', text, fromServer: false });

export const LOST: CallAnswer = {
  outcome: 'unknown',
  text: 'Adjutant restarted while the call was on its way.',
  fromServer: false,
};

const imageOf = (block: Block): string | undefined =>
  block.type === 'image'
    ? block.data
    : block.type === 'resource' && 'blob' in block.resource && block.resource.mimeType?.startsWith('image/')
      ? block.resource.blob
      : undefined;

/** The runtime gives a model no image with a failure. */
const shownOf = ({ content, isError }: McpResult): Block[] =>
  isError ? [] : content.filter(imageOf).slice(0, MAX_RESULT_IMAGES);

export const imagesOf = (result: McpResult): Buffer[] =>
  shownOf(result).map((block) => Buffer.from(imageOf(block) ?? '', 'base64'));

function textOf(block: Block): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return `[A link to ${block.name}: ${block.uri}]`;
    case 'resource':
      return 'text' in block.resource ? block.resource.text : `[The file ${block.resource.uri} is left out.]`;
    case 'image':
    case 'audio':
      return `[An ${block.type} (${block.mimeType}) is left out.]`;
  }
}

export const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '');

/** The structured form, which as a rule says the same as the text, goes first. */
function fitting(whole: string, structured: unknown): Pick<CallAnswer, 'text' | 'structured'> {
  if (sizeOf(whole) + sizeOf(structured) <= MAX_BYTES) return { text: whole, structured };
  let text = whole || JSON.stringify(structured);
  if (sizeOf(text) <= MAX_BYTES) return { text };
  while (sizeOf(text) > MAX_BYTES) text = clip(text, Math.floor(Math.min(text.length, MAX_BYTES) * 0.9));
  return { text: `${text}\n[The rest was too long, and is left out.]` };
}

export function answerOf(result: McpResult): CallAnswer {
  const shown = shownOf(result);
  const lines = result.content.map((block) =>
    shown.includes(block) ? `[Image ${shown.indexOf(block) + 1}]` : textOf(block),
  );
  return {
    outcome: result.isError ? 'failed' : 'succeeded',
    fromServer: true,
    ...fitting(lines.join('\n'), result.structuredContent),
  };
}

export const answerOfFailure = ({ message, mayHaveRun, kind }: ConnectorFailure, isChange: boolean): CallAnswer => ({
  outcome: isChange && mayHaveRun ? 'unknown' : 'failed',
  text: message,
  fromServer: kind !== 'not-connected' && kind !== 'reconnect',
});
