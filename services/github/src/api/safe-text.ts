import { withoutSlack } from '#contracts';
import { silenceMentions } from './silence-mentions.js';

const CLOSING_KEYWORD =
  /(?<![a-z])([cfr])(?=(?:(?<=c)lose[sd]?|(?<=f)ix(?:e[sd])?|(?<=r)esolve[sd]?)[\s:*_[]{1,20}(?:(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|<?https?:\/\/\S+\/(?:issues|pull)\/\d))/gi;
const OWN_MARKER = /<!--(?=\s*\/?adjutant)/gi;

/**
 * For all words that go to GitHub and are not Adjutant's own. They notify nobody, close no issue, imitate none of the
 * app's markers, and hold nothing of Slack. `names` are people's names there.
 */
export const safeForGitHub = (text: string, names: string[] = []): string =>
  silenceMentions(withoutSlack(text, names)).replace(CLOSING_KEYWORD, '$1\u200B').replace(OWN_MARKER, '<\u200B!--');

export function inFence(text: string, language = 'text'): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Safe words in a fence that they cannot close, so they make no link or image either. */
export const verbatim = (text: string, names: string[] = []): string => inFence(safeForGitHub(text, names));
