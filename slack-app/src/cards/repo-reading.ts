import { shortSha, type RepoReading } from '#contracts';
import { escaped, oneLine } from './text.js';

const SKIPS_SHOWN = 3;

const warning = (words: string): string => `:warning: ${escaped(oneLine(words), 350)}`;

/** For the footer of a coordinator's reply, in mrkdwn. */
export function repoReadingLines(reading: RepoReading): string[] {
  if ('problem' in reading) return [warning(reading.problem)];
  const { branch, sha, skipped } = reading;
  const more = skipped.length - SKIPS_SHOWN;
  return [
    `Fetched ${escaped(branch, 100)} at ${shortSha(sha)}`,
    ...skipped.slice(0, SKIPS_SHOWN).map((line) => warning(`Skipped in ${line}`)),
    ...(more > 0 ? [`And ${more} more. Ask me for the list.`] : []),
  ];
}
