import { randomBytes } from 'node:crypto';
import { z } from 'zod';

export const chars = (max: number): z.ZodString => z.string().min(1).max(max);
export const webUrl = z.url().max(3000);

/** Slack makes up the ids that an app leaves out. */
export const generatedId = chars(255).default(() => randomBytes(6).toString('base64url'));

const plain = z.strictObject({ type: z.literal('plain_text'), text: z.string(), emoji: z.boolean().optional() });
const marked = z.strictObject({ type: z.literal('mrkdwn'), text: z.string(), verbatim: z.boolean().optional() });
export type PlainText = z.infer<typeof plain>;
export type TextObject = PlainText | z.infer<typeof marked>;

export const plainText = (max: number): typeof plain => plain.extend({ text: chars(max) });
export const mrkdwn = (max: number): typeof marked => marked.extend({ text: chars(max) });
export const anyText = (max: number): z.ZodType<TextObject> =>
  z.discriminatedUnion('type', [plainText(max), mrkdwn(max)]);

const style = z.enum(['primary', 'danger']).optional();

const confirm = z.strictObject({
  title: plainText(100).optional(),
  text: anyText(300),
  confirm: plainText(30).optional(),
  deny: plainText(30).optional(),
  style,
});

const option = z.strictObject({
  text: anyText(75),
  value: chars(75),
  description: anyText(75).optional(),
  url: webUrl.optional(),
});
const plainOption = option.extend({ text: plainText(75) });

const control = { action_id: generatedId, confirm: confirm.optional() };
const field = { ...control, focus_on_load: z.boolean().optional() };
const placeholder = plainText(150).optional();

export const button = z.strictObject({
  type: z.literal('button'),
  ...control,
  text: plainText(75),
  value: chars(2000).optional(),
  url: webUrl.optional(),
  style,
  accessibility_label: chars(75).optional(),
});

export const image = z
  .strictObject({
    type: z.literal('image'),
    image_url: webUrl.optional(),
    slack_file: z.strictObject({ id: z.string().regex(/^F[A-Z0-9]{8,}$/) }).optional(),
    alt_text: chars(2000),
  })
  .refine(({ image_url, slack_file }) => !image_url !== !slack_file, 'an image has either image_url or slack_file');
export type Image = z.infer<typeof image>;

const select = z.strictObject({
  type: z.literal('static_select'),
  ...field,
  placeholder,
  options: z.array(plainOption).min(1).max(100),
  initial_option: plainOption.optional(),
});

const usersSelect = z.strictObject({
  type: z.literal('users_select'),
  ...field,
  placeholder,
  initial_user: z.string().optional(),
});

const conversationsSelect = z.strictObject({
  type: z.literal('conversations_select'),
  ...field,
  placeholder,
  initial_conversation: z.string().optional(),
  filter: z.strictObject({ include: z.array(z.enum(['im', 'mpim', 'private', 'public'])).min(1) }).optional(),
});

const datePicker = z.strictObject({
  type: z.literal('datepicker'),
  ...field,
  placeholder,
  initial_date: z.iso.date().optional(),
});

const radioButtons = z.strictObject({
  type: z.literal('radio_buttons'),
  ...field,
  options: z.array(option).min(1).max(10),
  initial_option: option.optional(),
});

const checkboxes = z.strictObject({
  type: z.literal('checkboxes'),
  ...field,
  options: z.array(option).min(1).max(10),
  initial_options: z.array(option).min(1).optional(),
});

const overflow = z.strictObject({
  type: z.literal('overflow'),
  ...control,
  options: z.array(plainOption).min(1).max(5),
});

const textInput = z.strictObject({
  type: z.literal('plain_text_input'),
  action_id: generatedId,
  focus_on_load: z.boolean().optional(),
  placeholder,
  initial_value: z.string().max(3000).optional(),
  multiline: z.boolean().optional(),
  min_length: z.int().min(0).max(3000).optional(),
  max_length: z.int().min(1).max(3000).optional(),
});

const fileInput = z.strictObject({
  type: z.literal('file_input'),
  action_id: generatedId,
  filetypes: z.array(z.string()).optional(),
  max_files: z.int().min(1).max(10).optional(),
});

const feedbackButton = z.strictObject({
  text: plainText(75),
  value: chars(2000),
  accessibility_label: chars(75).optional(),
});

export const feedbackButtons = z.strictObject({
  type: z.literal('feedback_buttons'),
  action_id: generatedId,
  positive_button: feedbackButton,
  negative_button: feedbackButton,
});

export const actionElement = z.discriminatedUnion('type', [button, select, radioButtons, checkboxes, overflow]);
export const inputElement = z.discriminatedUnion('type', [
  textInput,
  fileInput,
  select,
  usersSelect,
  conversationsSelect,
  datePicker,
  radioButtons,
  checkboxes,
]);

export type Button = z.infer<typeof button>;
export type Option = z.infer<typeof option>;
export type ActionElement = z.infer<typeof actionElement>;
export type InputElement = z.infer<typeof inputElement>;
