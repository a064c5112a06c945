import { z } from 'zod';
import { problemsOf } from '../../http-error.js';
import { refuse } from '../slack-error.js';
import { block, MARKDOWN_CHARS, type Block } from './blocks.js';
import { controlsOf } from './buttons.js';
import { plainText } from './elements.js';

const MESSAGE_CHARS = 13_000;

const allDiffer = (ids: string[]): boolean => new Set(ids).size === ids.length;
const count = (blocks: Block[], type: Block['type']): number => blocks.filter((block) => block.type === type).length;

const blockList = (max: number): z.ZodArray<typeof block> =>
  z
    .array(block)
    .max(max)
    .refine((blocks) => allDiffer(blocks.map(({ block_id }) => block_id)), 'a block_id is used twice')
    .refine(
      (blocks) => blocks.every((block) => allDiffer(controlsOf(block).map(({ action_id }) => action_id))),
      'an action_id is used twice in one block',
    );

/** The length of every `text` and `title`, however deep. */
function textLength(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  return Object.entries(value).reduce((sum, [key, inner]) => {
    const isText = typeof inner === 'string' && (key === 'text' || key === 'title');
    return sum + (isText ? inner.length : textLength(inner));
  }, 0);
}

const messageBlocks = z.object({
  blocks: blockList(50)
    .refine((blocks) => count(blocks, 'table') <= 1, 'a message holds one table at most')
    .refine(
      (blocks) => textLength(blocks.filter(({ type }) => type === 'markdown')) <= MARKDOWN_CHARS,
      `markdown blocks hold ${MARKDOWN_CHARS} characters in all`,
    ),
});

export function checkMessageBlocks(blocks: unknown): Block[] {
  if (!Array.isArray(blocks)) refuse('invalid_blocks_format');
  const parsed = messageBlocks.safeParse({ blocks });
  if (!parsed.success) refuse('invalid_blocks', ...problemsOf(parsed.error));
  if (textLength(parsed.data.blocks) > MESSAGE_CHARS) refuse('msg_blocks_too_long');
  return parsed.data.blocks;
}

const viewFields = {
  blocks: blockList(100).refine((blocks) => !count(blocks, 'markdown'), 'markdown blocks are for messages only'),
  private_metadata: z.string().max(3000).optional(),
  callback_id: z.string().max(255).optional(),
  external_id: z.string().max(255).optional(),
};

export const homeView = z.strictObject({ type: z.literal('home'), ...viewFields });

export const modalView = z
  .strictObject({
    type: z.literal('modal'),
    ...viewFields,
    title: plainText(24),
    submit: plainText(24).optional(),
    close: plainText(24).optional(),
    clear_on_close: z.boolean().optional(),
    notify_on_close: z.boolean().optional(),
  })
  .refine(({ blocks, submit }) => submit ?? !count(blocks, 'input'), 'a modal with inputs needs a submit button');

export type ViewContent = z.infer<typeof homeView> | z.infer<typeof modalView>;
