import { z } from 'zod';
import { fenceUntrusted, SharedFile } from '#contracts';

/** What a message says, in Slack's wire form. */
export const Wording = z.object({
  text: z.string(),
  attachments: z.array(z.string()),
  files: z.array(SharedFile).optional(),
});
export type Wording = z.infer<typeof Wording>;

const TOKEN = /<([^<>|]+)(?:\|([^<>]*))?>/g;

/** The people and groups that wire text calls on. */
export const mentionsIn = (wire: string): string[] =>
  [...wire.matchAll(TOKEN)].flatMap(([, target = '']) => (/^(@|!(?!date\^))/.test(target) ? [target.slice(1)] : []));

function unwrap(target: string, label?: string): string {
  if (/^[@#]/.test(target)) return target.charAt(0) + (label || target.slice(1));
  if (target.startsWith('!')) return label || `@${target.slice(1)}`;
  if (!label) return target;
  // Slack makes links of bare addresses, and of file names such as setup.py.
  return [target, target.replace(/^(https?:\/\/|mailto:|tel:)/, '')].includes(label) ? label : `${label} (${target})`;
}

export const decode = (wire: string): string =>
  wire
    .replace(TOKEN, (_token, target: string, label?: string) => unwrap(target, label))
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');

/** The words as typed, without the mention that opens them. Someone else may have written an attachment. */
export function plainTextOf({ text, attachments }: Wording, appUser: string): string {
  const request = text.replace(/^\s*<@([^<>|]+)(?:\|[^<>]*)?>[,:]?/, (mention, user) =>
    user === appUser ? '' : mention,
  );
  const quoted = attachments.map((attachment) => fenceUntrusted('Slack attachment', decode(attachment)));
  return [decode(request).trim(), ...quoted].filter(Boolean).join('\n\n');
}
