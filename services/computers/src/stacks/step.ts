import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { MAX_SETUP_LOG, type SetupStep } from '#contracts';

const REPORT_MS = 1000;
/** How long work may take to heed its signal. A call to an engine that has frozen never does. */
const GRACE_MS = 10_000;

/** The log of a stage at work, and the signal that ends it. */
export class Progress {
  private text = '';

  constructor(readonly signal: AbortSignal) {}

  get log(): string {
    return stripVTControlCharacters(this.text);
  }

  show(text: string): void {
    this.text = text.slice(-MAX_SETUP_LOG);
  }

  add(text: string): void {
    this.show(this.text + text);
  }
}

export interface Stage {
  name: string;
  command: string;
  seconds: number;
  work(progress: Progress): Promise<void>;
}

export const waiting = ({ name, command }: Stage): SetupStep => ({
  source: 'stack',
  name,
  command,
  state: 'waiting',
  log: '',
});

async function rejectAfter(signal: AbortSignal, graceMs: number): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
  await delay(graceMs, undefined, { ref: false });
  signal.throwIfAborted();
}

/** Does a stage's work within its time, reporting as it goes. Gives the step as it ended, which it has not reported. */
export async function perform(
  stage: Stage,
  cancelled: AbortSignal,
  report: (step: SetupStep, how: { logOnly: boolean }) => Promise<void>,
  explain: (error: unknown) => string,
  graceMs = GRACE_MS,
): Promise<SetupStep> {
  const overdue = AbortSignal.timeout(stage.seconds * 1000);
  const progress = new Progress(AbortSignal.any([cancelled, overdue]));
  let step: SetupStep = { ...waiting(stage), state: 'running', startedAt: new Date().toISOString() };
  await report(step, { logOnly: false });
  const ending = Promise.race([stage.work(progress), rejectAfter(progress.signal, graceMs)]).then(
    () => ({ state: 'passed' as const }),
    (error: unknown) => ({
      state: 'failed' as const,
      problem: overdue.aborted ? `did not finish within ${stage.seconds} seconds` : `failed: ${explain(error)}`,
    }),
  );
  for (;;) {
    const ended = await Promise.race([ending, delay(REPORT_MS, undefined, { ref: false })]);
    if (ended) return { ...step, ...ended, log: progress.log, endedAt: new Date().toISOString() };
    if (progress.log === step.log || cancelled.aborted) continue;
    step = { ...step, log: progress.log };
    // The next report holds this one's log too.
    await report(step, { logOnly: true }).catch(() => undefined);
  }
}
