import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MAX_SCREENSHOT_BYTES, SCREEN, type DESKTOP_PROGRAMS } from '#worker-protocol';
import { tail } from '../text.js';
import { killProcessesOf } from '../turn/processes.js';
import { closeBrowser } from './browser.js';
import type { App } from './look.js';
import { findPrograms, pathOf, type Programs } from './programs.js';
import { DESKTOP_MARK, DISPLAY, setUp, type Place } from './set-up.js';

const START_MS = 60_000;
const COMMAND_SECONDS = 10;
const MAX_OUTPUT = 1024 * 1024;

/** One run of the X server, and the programs on it. */
export class Display {
  readonly socket: string;
  private server?: ChildProcess;
  private lastWords = '';
  private ended = false;

  private constructor(
    private readonly place: Place,
    private readonly programs: Programs,
    private readonly env: Record<string, string>,
  ) {
    this.socket = join(place.folder, 'rfb.sock');
  }

  static async start(place: Place, proxyPort: number): Promise<Display> {
    const programs = findPrograms();
    const display = new Display(place, programs, await setUp(place, programs, proxyPort));
    try {
      await display.startServer();
      await display.startWindowManager();
      return display;
    } catch (error) {
      await display.close();
      throw error;
    }
  }

  get isAlive(): boolean {
    return !this.ended && existsSync(this.socket);
  }

  launch(app: App, args: string[]): void {
    this.spawn(join(this.place.folder, app), args);
  }

  /** `text` goes to its input, where nothing can be taken for an option. */
  async xdotool(args: string[], options: { text?: string; signal?: AbortSignal } = {}): Promise<string> {
    return (await this.run('input', args, { ...options, maxBuffer: MAX_OUTPUT })).toString();
  }

  async loadKeymap(text: string, signal: AbortSignal): Promise<void> {
    await this.run('keymap', ['-w', '0', `-R${this.keyboards}`, '-', DISPLAY], { text, signal, maxBuffer: MAX_OUTPUT });
  }

  /** A PNG, which touches no disk. */
  screenshot(signal?: AbortSignal): Promise<Buffer> {
    return this.run('camera', ['--format=png', '--quality=3', '--hidecursor'], {
      signal,
      maxBuffer: MAX_SCREENSHOT_BYTES,
    });
  }

  async close(): Promise<void> {
    this.ended = true;
    await closeBrowser(this.place.environment.HOME);
    this.server?.kill('SIGKILL');
    await killProcessesOf(DESKTOP_MARK);
  }

  private get keyboards(): string {
    return join(this.programs.root, 'usr/share/X11/xkb');
  }

  private async startServer(): Promise<void> {
    const args = [
      // With `-displayfd` it says when it is ready, and neither makes nor heeds a lock file.
      ...[DISPLAY, '-displayfd', '1', '-geometry', `${SCREEN.width}x${SCREEN.height}`, '-depth', '24', '-dpi', '96'],
      // No port and no abstract socket: a job's services share this computer's network.
      ...['-rfbport', '-1', '-rfbunixpath', this.socket, '-nolisten', 'tcp', '-nolisten', 'local'],
      ...['-SecurityTypes', 'None', '-AlwaysShared', '-AcceptSetDesktopSize=0', '-desktop', 'Computer'],
      // The computer's clipboard is not for watchers, while a driver may paste a megabyte.
      ...['-SendCutText=0', '-MaxCutText=1100000'],
      ...['-s', '0', '-extension', 'GLX', '-xkbdir', this.keyboards],
    ];
    const server = spawn(pathOf(this.programs, 'server'), args, { env: this.env, detached: true });
    this.server = server;
    let ready = false;
    server.stdout.on('data', () => (ready = true));
    server.stderr.on('data', (data: Buffer) => (this.lastWords = tail(this.lastWords + data.toString(), 400)));
    server.on('error', ({ message }) => (this.lastWords = message));
    for (const event of ['exit', 'error']) server.on(event, () => (this.ended = true));
    await this.until(() => ready);
  }

  private async startWindowManager(): Promise<void> {
    const { folder } = this.place;
    const again = `while [ -d /proc/${this.server?.pid} ]; do "$@"; sleep 1; done`;
    this.spawn('/bin/sh', ['-c', again, 'sh', pathOf(this.programs, 'windowManager'), '-f', join(folder, 'jwmrc')]);
    await this.until(() => existsSync(join(folder, 'ready')));
  }

  private async until(isReady: () => boolean): Promise<void> {
    for (const deadline = Date.now() + START_MS; !isReady(); await delay(20)) {
      if (this.ended) throw new Error(`The desktop could not start: ${this.lastWords.trim()}`);
      if (Date.now() > deadline) throw new Error(`The desktop did not start within ${START_MS / 1000} seconds.`);
    }
  }

  private spawn(program: string, args: string[]): void {
    const options = { env: this.env, cwd: this.place.environment.HOME, detached: true, stdio: 'ignore' } as const;
    spawn(program, args, options).on('error', ({ message }) => (this.lastWords = message));
  }

  private run(
    program: keyof typeof DESKTOP_PROGRAMS,
    args: string[],
    { text, signal, maxBuffer }: { text?: string; signal?: AbortSignal; maxBuffer: number },
  ): Promise<Buffer> {
    const options = { env: this.env, maxBuffer, timeout: COMMAND_SECONDS * 1000, killSignal: 'SIGKILL' } as const;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // Node's own `signal` would answer before the program has gone, and so before its last key went down.
      const stop = (): void => void child.kill('SIGKILL');
      const path = pathOf(this.programs, program);
      const child = execFile(path, args, { ...options, encoding: 'buffer' }, (error, output, complaint) => {
        signal?.removeEventListener('abort', stop);
        const said = tail(complaint.toString().trim(), 300);
        // xdotool skips a key that it does not know, and still reports success.
        if (!error && !said.includes('No such key name')) return resolve(output);
        reject(new Error(error?.killed ? `it took over ${COMMAND_SECONDS} seconds` : said || error?.message));
      });
      signal?.addEventListener('abort', stop);
      child.stdin?.on('error', () => undefined).end(text);
    });
  }
}
