import { MAX_RECOVERIES, type Job, type TurnOutcome } from '#contracts';

export const RECOVERED =
  'Your computer stopped in the middle of your last turn, and has been started again. Your files are as you left ' +
  'them, but whatever was running is gone, and your last command may be half done. Look at `git status` first, and ' +
  'remove any lock that git left. Before you push, `git fetch` and see what the branch already has. Some of what you are told here may be a repeat.';

export const mayRecover = ({ kind, recoveries = 0 }: Job, { lost }: TurnOutcome): boolean =>
  lost === true && kind === 'engineer' && recoveries < MAX_RECOVERIES;

/** One that never got past its set-up begins again. Any other is told once more what its session may have lost. */
export function afterInterruption(job: Job, unstarted: boolean): Partial<Job> {
  const { notes, told = [], runIds, recoveries = 0 } = job;
  if (unstarted) return { recoveries: recoveries + 1, falseStarts: runIds.length, notes: [...told, ...notes] };
  return { recoveries: recoveries + 1, notes: [RECOVERED, ...told.filter((note) => note !== RECOVERED), ...notes] };
}

export const gaveUpAfter = (recoveries: number): string =>
  `The engineer had already been restarted ${recoveries} times, so it was not tried again.`;
