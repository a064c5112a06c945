import type { Button, KnownBlock } from '@slack/types';
import { ROUTINE_LIMITS, timeInWords, type RoutineView } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, richText, span, type Line } from './blocks.js';
import { link, oneLine } from './text.js';
import { confirmed } from './workspaces.js';

export const ROUTINE_ACTIONS = {
  create: 'routine.create',
  edit: 'routine.edit',
  run: 'routine.run',
  pause: 'routine.pause',
  resume: 'routine.resume',
  delete: 'routine.delete',
  dismiss: 'routine.dismiss',
} as const;

const STAGES = {
  queued: 'Starting.',
  running: 'Running now.',
  parked: 'Its run waits for your answer to a card. No other begins until then.',
  capped: 'Its run is paused at a daily cap, and goes on when that lifts.',
};
const PAUSES = {
  asked: 'Paused.',
  failures: `Paused after ${ROUTINE_LIMITS.routineFailures} failures in a row.`,
  'owner-gone': 'Paused, because your Slack account could not use Adjutant when it was due.',
};
const HOLDS = {
  cap: 'Paused at a daily cap. It runs once when that lifts.',
  'signed-out': 'Paused until you sign in again. It runs once then.',
};
const OUTCOMES = { succeeded: 'succeeded', failed: 'failed', stopped: 'was stopped' };

function standingOf({ run, held, waiting, paused, nextRuns }: RoutineView): string | undefined {
  if (run) return STAGES[run.stage];
  if (held) return HOLDS[held];
  if (waiting) return 'Due. It runs as soon as its bot is free.';
  if (paused) return PAUSES[paused];
  return nextRuns.length ? undefined : 'No more runs.';
}

function lastRunOf({ last, schedule }: RoutineView): string | undefined {
  const why = last?.reason ? ` ${clip(oneLine(last.reason), 300)}` : '';
  return last && `The last run ${OUTCOMES[last.status]} on ${timeInWords(last.at, schedule.zone)}.${why}`;
}

export const titleOf = ({ name }: { name: string }): string => clip(oneLine(name), ROUTINE_LIMITS.nameChars);

/** When it runs and how it stands, a sentence to a line. */
export function factsOf(routine: RoutineView): string[] {
  const next = routine.nextRuns.map((time) => timeInWords(time, routine.schedule.zone));
  const upcoming = next.length && routine.schedule.kind !== 'once' ? `Next: ${next.join('; ')}` : undefined;
  const facts = [clip(routine.scheduleInWords, 400), upcoming, standingOf(routine), lastRunOf(routine)];
  return facts.filter((fact) => fact !== undefined);
}

export function routinePassage(routine: RoutineView, quote?: string): KnownBlock {
  const heading: Line = [span(titleOf(routine), 'bold'), span(` · ${clip(oneLine(routine.botName), 80)}`)];
  return richText({ lines: [heading, ...factsOf(routine).map((fact) => [span(fact)])], quote });
}

const press = (
  label: string,
  action: keyof typeof ROUTINE_ACTIONS,
  { routineId }: RoutineView,
  fields?: Partial<Button>,
): Button => button(label, ROUTINE_ACTIONS[action], { value: routineId, ...fields });

export const cancelButton = (check: RoutineView): Button => press('Cancel check', 'delete', check);

const rowOf = (routine: RoutineView, url: string | undefined, ...pressable: Button[]): KnownBlock[] => [
  routinePassage(routine, clip(oneLine(routine.prompt), 150)),
  ...(url ? [context(link(url, routine.origin ? 'Open its thread' : 'Open the latest run'))] : []),
  buttons(...pressable),
];

export function routineRow(routine: RoutineView, url?: string): KnownBlock[] {
  const resume = routine.paused ? [press('Resume', 'resume', routine)] : [];
  if (routine.origin) return rowOf(routine, url, press('Check now', 'run', routine), ...resume, cancelButton(routine));
  return rowOf(
    routine,
    url,
    press('Run now', 'run', routine),
    press('Edit routine', 'edit', routine),
    ...resume,
    ...(!routine.paused && routine.nextAt ? [press('Pause', 'pause', routine)] : []),
    press('Delete routine', 'delete', routine, confirmed('Delete', 'It never runs again, and a run under way stops.')),
  );
}

/** A check's single failures are its own business. */
export const needsItsOwner = ({ origin, last, failures }: RoutineView): boolean =>
  last?.status === 'failed' && !last.dismissed && (!origin || failures >= ROUTINE_LIMITS.checkFailures);

export const failedRoutineRow = (routine: RoutineView, url?: string): KnownBlock[] =>
  rowOf(
    routine,
    url,
    press('Run again', 'run', routine),
    ...(routine.paused ? [press('Resume', 'resume', routine)] : []),
    routine.origin ? cancelButton(routine) : press('Edit routine', 'edit', routine),
    press('Dismiss', 'dismiss', routine),
  );

export const newRoutineButton = (): KnownBlock => buttons(button('New routine', ROUTINE_ACTIONS.create));
