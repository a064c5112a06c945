const MARKUP = /<([@!#])(?!--|\[|doctype)[\w^-]+(?:\|[^<>\n]*)?>/gi;
const REST_OF_LINK = String.raw`[^\s<>()[\]"'\x60|]*`;
// Slack's public sites are not a team's own, and a repo may well link to them.
const LINK = new RegExp(
  [
    String.raw`slack://${REST_OF_LINK}`,
    String.raw`(?:https?://)?(?<![\w.-])(?!(?:api|www|docs|status)\.)(?:[\w-]{1,63}\.){1,2}slack(?:-gov)?\.com(?![\w-])${REST_OF_LINK}`,
    String.raw`https?://(?:slack-files\.com/|[\w.:-]{1,260}/(?:archives/[\w-]+/p\d{16}|app_redirect\?channel=))${REST_OF_LINK}`,
  ].join('|'),
  'gi',
);
// All digits is a number, and all hex a hash.
const ID = /\b(?![\dA-F]+\b|.\d+\b)[UWCDGT]\d[\dA-Z]{7,9}\b/g;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** A name of one word, such as Mark or Page, cannot be told from the word. */
function patternOf(names: string[]): RegExp | undefined {
  const full = names.map((name) => name.trim().split(/\s+/)).filter((words) => words.length > 1);
  const any = full.map((words) => words.map(escaped).join('[\\s_-]+')).join('|');
  return any ? new RegExp(`(?<![\\p{L}\\p{N}])(?:${any})(?![\\p{L}\\p{N}])`, 'giu') : undefined;
}

/** The text without Slack's mentions, links and ids, and without these people's full names. */
export function withoutSlack(text: string, names: string[] = []): string {
  const plain = text
    .replace(MARKUP, (_all, sign) => (sign === '#' ? 'a channel' : 'someone'))
    .replace(LINK, '(link removed)')
    .replace(ID, '(id removed)');
  const named = patternOf(names);
  return named ? plain.replace(named, 'someone') : plain;
}

/** The first thing that `withoutSlack` would take out. */
export const slackTraceIn = (text: string, names: string[] = []): string | undefined =>
  [MARKUP, LINK, ID, patternOf(names)].map((pattern) => pattern && text.match(pattern)?.[0]).find(Boolean);
