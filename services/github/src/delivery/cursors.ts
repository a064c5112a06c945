import { z } from 'zod';

/** GitHub may list a thing some time after the time it gives it, so each reading goes back this far. */
export const OVERLAP_MS = 5 * 60_000;

/** Times are in milliseconds. Nothing from before `start` is ever acted on, and all is read up to `upTo`. */
export const Cursor = z.object({ start: z.number(), upTo: z.number() });
export type Cursor = z.infer<typeof Cursor>;

/** GitHub's times are whole seconds. */
export function cursorAt(time: number): Cursor {
  const start = Math.floor(time / 1000) * 1000;
  return { start, upTo: start };
}

export const readFrom = ({ start, upTo }: Cursor): number => Math.max(start, upTo - OVERLAP_MS);

/**
 * Moves only with what was seen, so a quiet repo is asked the very same question, which GitHub answers for free. It
 * never passes the time at which the reading began, since what is written during it may be on a page already read.
 */
export const advanced = ({ start, upTo }: Cursor, seen: number[], began: number): Cursor => ({
  start,
  upTo: seen.reduce((latest, time) => Math.max(latest, Math.min(time, began)), upTo),
});

export const GitHubTime = z.iso.datetime({ offset: true }).transform(Date.parse);
