import { z } from 'zod';

const optional = z.string().nullish();

export const Attachment = z.object({
  author_name: optional,
  channel_name: optional,
  /** Another Slack message, forwarded or linked to. */
  is_share: z.boolean().nullish(),
  is_msg_unfurl: z.boolean().nullish(),
  from_url: optional,
  pretext: optional,
  title: optional,
  text: optional,
  fallback: optional,
  fields: z.array(z.object({ title: optional, value: z.coerce.string().nullish() })).nullish(),
  blocks: z.unknown().optional(),
  message_blocks: z.unknown().optional(),
});
type Attachment = z.infer<typeof Attachment>;

const INLINE = ['rich_text_section', 'rich_text_quote', 'rich_text_preformatted'];

/** The words in Block Kit, without those of its buttons and menus. */
export function textOfBlocks(node: unknown, separator = '\n'): string {
  if (typeof node !== 'object' || !node) return '';
  if (Array.isArray(node)) {
    return node
      .map((child) => textOfBlocks(child))
      .filter(Boolean)
      .join(separator);
  }
  const { type, text, url, user_id, fields, elements, message, blocks } = node as Record<string, unknown>;
  if (type === 'actions') return '';
  if (type === 'user') return `<@${String(user_id)}>`;
  if (type === 'link') return typeof text === 'string' ? `${text} (${String(url)})` : String(url);
  if (typeof text === 'string') return text;
  return INLINE.includes(String(type))
    ? textOfBlocks(elements, '')
    : textOfBlocks([text, fields, elements, message, blocks]);
}

function originOf({ author_name, channel_name, is_share, is_msg_unfurl, from_url }: Attachment): string {
  if (!is_share && !is_msg_unfurl) return author_name ? `By ${author_name}` : '';
  const parts = [
    author_name && `from ${author_name}`,
    channel_name && `in #${channel_name}`,
    from_url && `(${from_url})`,
  ];
  return `${['Forwarded message', ...parts].filter(Boolean).join(' ')}:`;
}

export function textOfAttachment(attachment: Attachment): string {
  const { pretext, title, text, fields, blocks, message_blocks, fallback } = attachment;
  const rows = (fields ?? []).map((field) => [field.title, field.value].filter(Boolean).join(': '));
  const parts = [pretext, title, text || textOfBlocks(message_blocks), ...rows, textOfBlocks(blocks)];
  return [originOf(attachment), parts.filter(Boolean).join('\n') || fallback].filter(Boolean).join('\n');
}
