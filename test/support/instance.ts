import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { expect } from '@jest/globals';
import { endingWithUs } from '#platform';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import { MIDDAY_ZONE } from './midday.js';
import { ACK_SECONDS } from './playground.js';

const MAIN = fileURLToPath(new URL('../../dist/services/cli/src/main.js', import.meta.url));
/** Under jest's own deadline, so that a wait that fails can show the logs. */
const WAIT_MS = 100_000;

type Environment = Record<string, string | undefined>;

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface Running {
  process: ChildProcess;
  /** Grows while it runs. */
  output: Omit<Outcome, 'code'>;
  ended: Promise<Outcome>;
}

/** The built `adjutant` command on a home and ports of its own. Nothing of the developer's environment reaches it. */
export class Instance {
  readonly url: string;
  readonly playgroundUrl: string;
  /** How `adjutant` is run, and where. */
  command: { program: string; args: string[]; cwd?: string } = { program: process.execPath, args: [MAIN] };
  private running?: Running;

  private constructor(
    readonly home: string,
    readonly env: Environment,
  ) {
    this.url = `http://127.0.0.1:${env.ADJUTANT_PORT}`;
    this.playgroundUrl = `http://127.0.0.1:${env.ADJUTANT_PLAYGROUND_PORT}`;
  }

  /** An instance that has not been started. */
  static async create({ env = {} }: { env?: Environment } = {}) {
    const home = env.ADJUTANT_HOME ?? (await mkdtemp(join(tmpdir(), 'adjutant-')));
    const { PATH, ADJUTANT_CACHE, ADJUTANT_BWRAP } = process.env;
    const ports = { ADJUTANT_PORT: String(await freePort()), ADJUTANT_PLAYGROUND_PORT: String(await freePort()) };
    // Never an engine that the developer happens to run.
    const computers = { ADJUTANT_COMPUTERS: 'sandbox', DOCKER_HOST: `unix://${home}/no-engine.sock` };
    return new Instance(home, {
      PATH,
      ADJUTANT_CACHE,
      ADJUTANT_BWRAP,
      ADJUTANT_HOME: home,
      ADJUTANT_TIME_ZONE: MIDDAY_ZONE,
      ADJUTANT_SLACK_ACK_SECONDS: String(ACK_SECONDS),
      // Many tests leave a turn running.
      ADJUTANT_DRAIN_SECONDS: '0',
      // Or a busy machine would decide which jobs run their set-up.
      ADJUTANT_PREPARE_SECONDS: '86400',
      ...ports,
      ...computers,
      // A desktop for each verifier would cost more than the rest of the job.
      ADJUTANT_PLAYGROUND_VERIFY: 'tests',
      ...env,
    });
  }

  /** Runs a command to its end, whatever its exit code. */
  attempt = (args: string[], env: Environment = {}) => this.spawn(args, env).ended;

  /** Runs a command that must succeed, and gives its stdout. */
  cli = async (...args: string[]) => {
    const { code, stdout, stderr } = await this.attempt(args);
    if (code !== 0) throw new Error(`adjutant ${args.join(' ')} ended with code ${code}: ${stderr}`);
    return stdout;
  };

  /** What `adjutant start` has printed so far. */
  get output() {
    return this.running?.output ?? { stdout: '', stderr: '' };
  }

  start = async (...args: string[]) => {
    this.running = this.spawn(['start', ...args]);
    try {
      await this.until('the start', () => this.output.stdout.includes('Adjutant is running'));
    } catch (error) {
      await this.stop();
      throw error;
    }
  };

  stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
    this.running?.process.kill(signal);
    return this.running?.ended;
  };

  remove = async () => {
    await this.stop();
    await rm(this.home, { recursive: true, force: true, maxRetries: 3 });
  };

  pidOf = (name: string) => {
    const pid = this.findPid(name);
    if (!pid) throw new Error(`No process is named ${name}`);
    return pid;
  };

  /** Sends SIGKILL, and resolves once a new process has taken its place and the instance is healthy again. */
  killAndAwaitRestart = async (name: string) => {
    const restarts = () => this.output.stderr.split(`${name} is back`).length;
    const before = restarts();
    process.kill(this.pidOf(name), 'SIGKILL');
    await this.until(`a new ${name}`, () => restarts() > before);
    await this.until(`health after killing ${name}`, this.isHealthy);
  };

  isHealthy = () =>
    fetch(`${this.url}/healthz`).then(
      async (response) => Boolean(await response.text()) && response.ok,
      () => false,
    );

  /** The end of the terminal's output and of every log, to explain a failure. */
  logs = (lines = 30) => {
    const folder = join(this.home, 'logs');
    const files = existsSync(folder) ? readdirSync(folder) : [];
    const texts = files.map((file) => [file, readFileSync(join(folder, file), 'utf8')] as const);
    return [['terminal', this.output.stdout + this.output.stderr] as const, ...texts]
      .map(([name, text]) => `--- ${name}\n${text.trimEnd().split('\n').slice(-lines).join('\n')}`)
      .join('\n');
  };

  async until(what: string, holds: () => unknown) {
    const deadline = Date.now() + WAIT_MS;
    let ended = false;
    void this.running?.ended.then(() => (ended = true));
    while (!(await holds())) {
      if (ended || Date.now() > deadline) {
        throw new Error(`Waiting for ${what}: ${ended ? 'adjutant ended' : 'timed out'}.\n${this.logs()}`);
      }
      await sleep(50);
    }
  }

  private findPid(name: string) {
    return runningOn(this.home)?.processes.find((child) => child.name === name)?.pid;
  }

  private spawn(args: string[], env: Environment = {}): Running {
    const { program, args: first, cwd } = this.command;
    const child = spawn('setpriv', endingWithUs(program, [...first, ...args]), { cwd, env: { ...this.env, ...env } });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const ended = new Promise<Outcome>((resolve, reject) => {
      child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
    });
    return { process: child, output, ended };
  }
}

export async function startInstance(options: { env?: Environment } = {}) {
  const instance = await Instance.create(options);
  try {
    await instance.start();
  } catch (error) {
    await instance.remove();
    throw error;
  }
  return instance;
}

export function expectOneLine({ code, stdout, stderr }: Outcome, cause: string) {
  expect({ code, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    code: 1,
    stdout: '',
    lines: [expect.stringContaining(cause)],
  });
}
