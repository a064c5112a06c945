import { BOT_NAME_CHARS } from './bot.js';
import { Refusal } from './refusal.js';

const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** What is left of a name once case, width, spacing, unseen characters and Slack's marks of emphasis are set aside. */
export const botNameKey = (name: string): string =>
  squeezed(name.normalize('NFKC').replace(/[*_~`\p{Cf}]/gu, '')).toLowerCase();

function faultOf(name: string): string | undefined {
  if (!/[\p{L}\p{N}]/u.test(name)) return 'A name needs a letter or a digit.';
  if (name.length > BOT_NAME_CHARS) return `A name has at most ${BOT_NAME_CHARS} characters.`;
  if (botNameKey(name).includes(':')) return 'A name cannot contain a colon, since a colon ends it in a message.';
  if (/[<>@#*~`]/.test(name)) return 'A name cannot contain < > @ # * ~ or `, which Slack reads as formatting.';
  if (/[\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]/u.test(name)) return 'A name cannot contain control characters.';
  return undefined;
}

export function parseBotName(typed: string): string {
  const name = squeezed(typed);
  const fault = faultOf(name);
  if (fault) throw new Refusal('bad-name', fault);
  return name;
}

const OPENING = /^\s*([^:：\n]{1,200})[:：]/;

/** The bot that a message opens with, as in `Scout: look into this`, and the rest of the message. */
export function addresseeOf<B extends { name: string }>(text: string, bots: B[]): { bot: B; rest: string } | undefined {
  const [opening, written] = OPENING.exec(text) ?? [];
  if (!opening || !written) return undefined;
  const bot = bots.find(({ name }) => botNameKey(name) === botNameKey(written));
  const after = text.slice(opening.length);
  // In `Scout :wave:` the colon opens an emoji.
  if (!bot || (written.endsWith(' ') && /^[\w+-]+:/.test(after))) return undefined;

  const opened = /^[*_~`]*/.exec(written)?.[0] ?? '';
  const closing = [...opened].reverse().join('');
  if (written.trimEnd().endsWith(closing)) return { bot, rest: after.trim() };
  // The emphasis closes just after the colon, or goes on into the message.
  const rest = after.trim();
  return { bot, rest: rest.startsWith(closing) ? rest.slice(closing.length).trim() : opened + rest };
}
