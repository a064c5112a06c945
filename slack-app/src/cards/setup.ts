import type { SetupStep } from '#contracts';
import { escaped, oneLine } from './text.js';

/** Completes "The engineer is …" while one of its job's steps has yet to end. */
export function settingUp(steps: SetupStep[]): string | undefined {
  const place = steps.findIndex(({ state }) => state !== 'passed');
  const step = steps[place];
  if (step?.state !== 'running' && step?.state !== 'waiting') return undefined;
  return `setting up: *${escaped(oneLine(step.name), 200)}* (step ${place + 1} of ${steps.length})`;
}
