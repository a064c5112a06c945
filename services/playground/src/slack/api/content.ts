import { z } from 'zod';
import { MARKDOWN_CHARS } from '../block-kit/blocks.js';
import { checkMessageBlocks } from '../block-kit/check.js';
import type { Message, Metadata } from '../message.js';
import { refuse } from '../slack-error.js';

const TEXT_CHARS = 40_000;

export const contentFields = {
  text: z.string().optional(),
  markdown_text: z.string().optional(),
  blocks: z.unknown().optional(),
  attachments: z.array(z.looseObject({})).max(100).optional(),
};

type Content = Pick<Message, 'text' | 'blocks' | 'attachments'>;

export function checkContent(args: z.output<z.ZodObject<typeof contentFields>>): Content {
  const { text = '', markdown_text, attachments } = args;
  if (markdown_text) {
    if (text || args.blocks) refuse('markdown_text_conflict');
    if (markdown_text.length > MARKDOWN_CHARS) refuse('msg_too_long');
    return { text: markdown_text, blocks: checkMessageBlocks([{ type: 'markdown', text: markdown_text }]) };
  }
  const blocks = checkMessageBlocks(args.blocks ?? []);
  if (!text && !blocks.length && !attachments?.length) refuse('no_text');
  return {
    text: text.slice(0, TEXT_CHARS),
    blocks: blocks.length ? blocks : undefined,
    ...(attachments && { attachments }),
  };
}

const metadataSchema = z.object({
  event_type: z.string().regex(/^[\w-]{1,255}$/),
  event_payload: z.record(z.string(), z.unknown()),
});

/** Slack posts the message without metadata it dislikes, and only warns. */
export function checkMetadata(given: unknown): { kept: { metadata?: Metadata }; warnings: object } {
  if (given === undefined) return { kept: {}, warnings: {} };
  if (typeof given !== 'object') refuse('invalid_metadata_format');
  const parsed = metadataSchema.safeParse(given);
  if (parsed.success) return { kept: { metadata: parsed.data }, warnings: {} };
  const warning = 'invalid_metadata_schema';
  return { kept: {}, warnings: { warning, response_metadata: { warnings: [warning] } } };
}
