import { clip } from '#platform';
import { LIMITS } from './limits.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Someone's words for a mrkdwn field, at most `max` long once escaped. */
export function escaped(text: string, max: number): string {
  const safe = text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? '');
  return safe.length <= max ? safe : clip(safe, max).replace(/&[a-z]*…$/, '…');
}

/** The bracket that opens a mention. HTML's comments and doctype cannot ping, and are common in code. */
export const MENTION_START = /<(?=@|!(?!--|doctype))/gi;

/** For fields that Slack shows literally, where an entity would show too. It may build a notification from them. */
export const inert = (text: string): string => text.replace(MENTION_START, '‹');

/** A name or title, with nothing that could fake a second line or reverse what is read. */
export const oneLine = (text: string): string =>
  text.replace(/[\t\n\r\u2028\u2029]+/g, ' ').replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD');

export const mention = (person: string): string => `<@${person}>`;

/** `label` is mrkdwn. An address that cannot be linked safely leaves just the label. */
export function link(url: string | undefined, label: string): string {
  const target = url?.replaceAll('&', '&amp;') ?? '';
  return /^https?:\/\/[^\s<>|]+$/.test(target) && target.length <= LIMITS.url ? `<${target}|${label}>` : label;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Cuts text into pieces that join up to it again, at the end of a line where one is near. */
export function chunks(text: string, max: number): string[] {
  const pieces: string[] = [];
  for (let rest = text; rest;) {
    const head = rest.length <= max ? rest : rest.slice(0, max).replace(/[\uD800-\uDBFF]$/, '');
    const lineEnd = head.lastIndexOf('\n') + 1;
    const piece = head !== rest && lineEnd > max / 2 ? head.slice(0, lineEnd) : head;
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return pieces;
}

/** Slack shows it in the reader's own zone. */
export const dateAndTime = (at: string): string =>
  `<!date^${Math.floor(Date.parse(at) / 1000)}^{date_short} at {time}|${at.slice(0, 16).replace('T', ' ')} UTC>`;
