import type { CallAnswer } from '#contracts';
import type { ConnectorFailure } from '../mcp/failure.js';
import type { McpResult } from '../mcp/mcp-client.js';

type Block = McpResult['content'][number];

export const refused = (text: string): CallAnswer => ({ outcome: 'refused', text, fromServer: false });

export const LOST: CallAnswer = {
  outcome: 'unknown',
  text: 'Adjutant restarted while the call was on its way.',
  fromServer: false,
};

/** Only text is passed on: a model refuses a whole conversation for one image that it cannot read. */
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

export const answerOf = ({ content, structuredContent, isError }: McpResult): CallAnswer => ({
  outcome: isError ? 'failed' : 'succeeded',
  text: content.map(textOf).join('\n'),
  fromServer: true,
  structured: structuredContent,
});

export const answerOfFailure = ({ message, mayHaveRun, kind }: ConnectorFailure, isChange: boolean): CallAnswer => ({
  outcome: isChange && mayHaveRun ? 'unknown' : 'failed',
  text: message,
  fromServer: kind !== 'not-connected' && kind !== 'reconnect',
});
