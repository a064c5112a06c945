import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { causeIn, endingWithUs, OperatorError, type Invocation } from '#platform';
import type { LogFile } from './log-file.js';

export interface ChildSpec extends Invocation {
  name: string;
  stopSignal: 'SIGTERM' | 'SIGINT';
  /** Asked until it is true. A child without it is one of ours, and sends a report. */
  isReady?: () => Promise<boolean>;
}

export const StartReport = z.union([z.object({ ready: z.literal(true) }), z.object({ failed: z.string() })]);
export type StartReport = z.infer<typeof StartReport>;

const START_SECONDS = 300;
const STOP_SECONDS = 15;

/** One run of a child process. */
export class Child {
  /** Resolves with how it ended, such as "SIGKILL" or "code 1". */
  readonly ended: Promise<string>;
  private readonly process: ChildProcess;
  private readonly lastLines: string[] = [];
  private report?: StartReport;
  private ending?: string;

  constructor(
    private readonly spec: ChildSpec,
    private readonly log: LogFile,
    onLine: (line: string) => void,
  ) {
    // A group of its own keeps Ctrl-C from stopping children out of order.
    this.process = spawn('setpriv', endingWithUs(spec.command, spec.args, spec.stopSignal), {
      env: spec.env,
      detached: true,
      stdio: spec.isReady ? ['ignore', 'pipe', 'pipe'] : ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    for (const output of [this.process.stdout, this.process.stderr]) {
      if (!output) continue;
      createInterface(output).on('line', (line) => {
        log.write(line);
        if (this.lastLines.push(line) > 50) this.lastLines.shift();
        onLine(line);
      });
    }
    this.process.on('message', (message) => (this.report ??= StartReport.safeParse(message).data));
    this.ended = new Promise<string>((resolve) => {
      this.process.on('error', (error) => resolve(error.message));
      this.process.on('exit', (code, signal) => {
        const finish = (): void => resolve(signal ?? `code ${code}`);
        // Its last words may still be in the pipes, which a process it left behind could hold open for good.
        const patience = setTimeout(finish, 500);
        this.process.on('close', () => {
          clearTimeout(patience);
          finish();
        });
      });
    }).then((how) => (this.ending = how));
  }

  /** Undefined once it has ended. */
  get pid(): number | undefined {
    return this.process.exitCode === null && this.process.signalCode === null ? this.process.pid : undefined;
  }

  async untilReady(): Promise<void> {
    const deadline = Date.now() + START_SECONDS * 1000;
    for (;;) {
      if (this.report && 'failed' in this.report) return this.fail(this.report.failed);
      if (this.ending) return this.fail(causeIn(this.lastLines) ?? `it ended with ${this.ending}`);
      if (this.report ?? (await this.spec.isReady?.())) return;
      if (Date.now() > deadline) return this.fail(`it was not ready after ${START_SECONDS} seconds`);
      await sleep(25);
    }
  }

  async stop(): Promise<void> {
    this.process.kill(this.spec.stopSignal);
    const patience = setTimeout(() => this.process.kill('SIGKILL'), STOP_SECONDS * 1000);
    await this.ended;
    clearTimeout(patience);
  }

  private async fail(cause: string): Promise<never> {
    await this.stop();
    throw new OperatorError(`${this.spec.name} cannot start: ${cause} (log: ${this.log.path})`);
  }
}
