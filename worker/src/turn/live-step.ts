import { atMost } from '../wait.js';
import type { Recorder } from './recorder.js';
import { runStep, type StepOptions } from './setup.js';

const REPORT_MS = 1000;

/** Runs a set-up step, and reports its start, its output as it grows, and its end. */
export async function runLiveStep(
  { place, command }: { place: number; command: string },
  options: StepOptions,
  recorder: Pick<Recorder, 'setupProgress'>,
): ReturnType<typeof runStep> {
  const step = { place, startedAt: new Date().toISOString() };
  let [output, reported, isAcknowledged] = ['', '', false];
  const report = (): void => {
    [reported, isAcknowledged] = [output, false];
    void recorder.setupProgress({ ...step, output }).then(() => (isAcknowledged = true));
  };
  report();
  const running = runStep(command, { ...options, onOutput: (text) => (output = text) });
  for (;;) {
    const result = await atMost(REPORT_MS, running);
    if (result) {
      void recorder.setupProgress({ ...step, ...result, endedAt: new Date().toISOString() });
      return result;
    }
    // While the gateway is away, reports would pile up.
    if (isAcknowledged && output !== reported) report();
  }
}
