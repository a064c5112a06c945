import { z } from 'zod';
import {
  actionElement,
  anyText,
  button,
  chars,
  feedbackButtons,
  generatedId,
  image,
  inputElement,
  mrkdwn,
  plainText,
  webUrl,
} from './elements.js';
import { richText } from './rich-text.js';

export const MARKDOWN_CHARS = 12_000;

const id = { block_id: generatedId };

export const taskStatus = z.enum(['pending', 'in_progress', 'complete', 'error']);
export const sources = z.array(z.strictObject({ type: z.literal('url'), url: webUrl, text: z.string() })).optional();

const taskCard = z.strictObject({
  type: z.literal('task_card'),
  ...id,
  task_id: chars(255),
  title: z.string().min(1),
  status: taskStatus,
  details: richText.optional(),
  output: richText.optional(),
  sources,
});

const section = z
  .strictObject({
    type: z.literal('section'),
    ...id,
    text: anyText(3000).optional(),
    fields: z.array(anyText(2000)).min(1).max(10).optional(),
    accessory: z.discriminatedUnion('type', [image, actionElement]).optional(),
    expand: z.boolean().optional(),
  })
  .refine(({ text, fields }) => text ?? fields, 'a section needs text or fields');

const card = z.strictObject({
  type: z.literal('card'),
  ...id,
  hero_image: image.optional(),
  icon: image.optional(),
  title: mrkdwn(150).optional(),
  subtitle: mrkdwn(150).optional(),
  body: mrkdwn(200).optional(),
  actions: z.array(button).max(3).optional(),
});

const cell = z.discriminatedUnion('type', [
  richText,
  z.strictObject({ type: z.literal('raw_text'), text: z.string().min(1) }),
]);

export const block = z.discriminatedUnion('type', [
  section,
  richText,
  taskCard,
  card,
  image.safeExtend({ ...id, title: plainText(2000).optional() }),
  z.strictObject({ type: z.literal('divider'), ...id }),
  z.strictObject({ type: z.literal('header'), ...id, text: plainText(150) }),
  z.strictObject({ type: z.literal('markdown'), ...id, text: chars(MARKDOWN_CHARS) }),
  z.strictObject({ type: z.literal('actions'), ...id, elements: z.array(actionElement).min(1).max(25) }),
  z.strictObject({ type: z.literal('context_actions'), ...id, elements: z.array(feedbackButtons).min(1).max(5) }),
  z.strictObject({ type: z.literal('carousel'), ...id, elements: z.array(card).min(1).max(10) }),
  z.strictObject({
    type: z.literal('context'),
    ...id,
    elements: z
      .array(z.discriminatedUnion('type', [image, plainText(3000), mrkdwn(3000)]))
      .min(1)
      .max(10),
  }),
  z.strictObject({
    type: z.literal('input'),
    ...id,
    label: plainText(2000),
    hint: plainText(2000).optional(),
    optional: z.boolean().optional(),
    dispatch_action: z.boolean().optional(),
    element: inputElement,
  }),
  z.strictObject({
    type: z.literal('plan'),
    ...id,
    title: z.string().min(1),
    tasks: z
      .array(taskCard.extend({ type: z.literal('task_card').default('task_card') }))
      .max(50)
      .optional(),
  }),
  z.strictObject({
    type: z.literal('table'),
    ...id,
    rows: z.array(z.array(cell).min(1).max(20)).min(1).max(100),
    column_settings: z.array(z.looseObject({})).max(20).optional(),
  }),
]);

export type Block = z.infer<typeof block>;
export type BlockOf<Type extends Block['type']> = Extract<Block, { type: Type }>;
export type TaskCard = BlockOf<'task_card'>;
