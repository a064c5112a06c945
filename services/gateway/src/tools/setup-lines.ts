import type { SetupStep } from '#contracts';

const MAX_LOG = 2000;

function lineOf({ source, name, state, startedAt, endedAt, problem, log }: SetupStep): string {
  const seconds =
    startedAt && endedAt ? ` (${Math.round((Date.parse(endedAt) - Date.parse(startedAt)) / 1000)} s)` : '';
  const heading = `${source === 'stack' ? 'stack' : 'setup'} ${name}: ${problem ?? state}${seconds}`;
  // A stage that passed is mostly a server's start-up chatter.
  const shown = source === 'stack' && state === 'passed' ? '' : log.slice(-MAX_LOG).trim();
  return shown ? `${heading}\n${shown}` : heading;
}

/** A job's set-up steps, as its coordinator reads them. */
export const setupLines = (steps: SetupStep[]): string => steps.map(lineOf).join('\n');
