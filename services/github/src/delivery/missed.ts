import { z } from 'zod';
import { GitHubTime } from './cursors.js';
import { mayHoldNews } from './read-delivery.js';

export const Attempt = z.object({
  /** Above 2^53, so Octokit gives it as a bigint. */
  id: z.union([z.bigint(), z.int()]).transform(String),
  /** The same for every attempt at one delivery. */
  guid: z.string(),
  delivered_at: GitHubTime,
  /** 0 when nothing answered. */
  status_code: z.int(),
  event: z.string(),
  action: z.string().nullish(),
});
export type Attempt = z.infer<typeof Attempt>;

/** Of attempts listed newest first, the first attempt at each delivery that never arrived, oldest first. */
export function missedAmong(attempts: Attempt[], taken: string[]): Attempt[] {
  const arrived = attempts.filter(({ status_code }) => status_code >= 200 && status_code < 300);
  const settled = new Set([...taken, ...arrived.map(({ guid }) => guid)]);
  return attempts
    .toReversed()
    .filter(({ guid, event, action }) => mayHoldNews(event, action) && !settled.has(guid) && settled.add(guid))
    .sort((a, b) => a.delivered_at - b.delivered_at);
}
