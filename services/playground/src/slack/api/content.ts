import { z } from 'zod';
import { MARKDOWN_CHARS } from '../block-kit/blocks.js';
import { checkMessageBlocks } from '../block-kit/check.js';
import { mimetypeOf } from '../files/files.js';
import type { Message, Metadata } from '../message.js';
import { refuse } from '../slack-error.js';
import type { Workspace } from '../workspace.js';

const TEXT_CHARS = 40_000;

export const contentFields = {
  text: z.string().optional(),
  markdown_text: z.string().optional(),
  blocks: z.unknown().optional(),
  attachments: z.array(z.looseObject({})).max(100).optional(),
};

type Content = Pick<Message, 'text' | 'blocks' | 'attachments'>;

/** An image's file need not be shared, but it must be complete, and of a type that Slack shows. */
function checkFiles(slack: Workspace, value: unknown, pointer: string): void {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    if (key !== 'slack_file') {
      checkFiles(slack, inner, `${pointer}/${key}`);
      continue;
    }
    const file = slack.files.find((inner as { id: string }).id);
    if (file?.stage === 'complete' && /^image\/(png|jpeg|gif)$/.test(mimetypeOf(file))) continue;
    refuse('invalid_blocks', `invalid slack file [json-pointer:${pointer}/${key}]`);
  }
}

export function checkContent(slack: Workspace, args: z.output<z.ZodObject<typeof contentFields>>): Content {
  const { text = '', markdown_text, attachments } = args;
  if (markdown_text) {
    if (text || args.blocks) refuse('markdown_text_conflict');
    if (markdown_text.length > MARKDOWN_CHARS) refuse('msg_too_long');
    return { text: markdown_text, blocks: checkMessageBlocks([{ type: 'markdown', text: markdown_text }]) };
  }
  const blocks = checkMessageBlocks(args.blocks ?? []);
  checkFiles(slack, blocks, '/blocks');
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
