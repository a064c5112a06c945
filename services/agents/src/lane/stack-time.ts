import type { SetupStep } from '#contracts';

/** When a turn's own time began, if its stack put that off. Each stage has a time limit of its own. */
export function stackReadyAt(steps: SetupStep[], now: Date): Date | undefined {
  const stages = steps.filter(({ source }) => source === 'stack');
  if (stages.some(({ state }) => state === 'running')) return now;
  const ends = stages.flatMap(({ endedAt }) => (endedAt ? [Date.parse(endedAt)] : []));
  return ends.length ? new Date(Math.max(...ends)) : undefined;
}
