import type { JobQueue } from '#contracts';

/** Slack limits edits, so only the front of a long queue shows a place that has to be kept current. */
export const PLACES_SHOWN = 10;

/** Where a task's job stands in its project's queue, and why it waits. Nothing when it is not waiting there. */
export function queueWords(taskId: string, { places, waiting }: JobQueue): string | undefined {
  const ahead = waiting.indexOf(taskId);
  if (ahead < 0) return undefined;
  if (ahead >= PLACES_SHOWN)
    return `behind ${PLACES_SHOWN} or more others. The project is at its limit (\`workers.max\`)`;
  const limit = places === 1 ? 'one job at a time' : `${places} jobs at once`;
  return `${ahead ? `number ${ahead + 1}` : 'next'} in line. The project runs ${limit} (\`workers.max\`)`;
}
