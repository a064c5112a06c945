import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { freeMebibytes } from '#platform';
import { Child, type ChildSpec } from './child.js';
import { LogFile, logPath } from './log-file.js';

const FAILED_STARTS_ALLOWED = 8;
const STEADY_MS = 30_000;
const MOST_DOUBLINGS = 6;
const LOOK_FOR_ROOM_MS = 500;
/** PostgreSQL recovers from a crash by writing, 16 MiB at a time. */
export const MEBIBYTES_TO_START = 32;

export const hasRoomToStart = (home: string): boolean => freeMebibytes(home) >= MEBIBYTES_TO_START;

interface Events {
  spawned: [];
  line: [name: string, line: string];
  died: [name: string, how: string];
  waitsForRoom: [name: string];
  restarted: [name: string];
  gaveUp: [error: unknown];
}

/** Keeps children running, and stops them in the reverse of the order they started in. */
export class Supervisor extends EventEmitter<Events> {
  private readonly children = new Map<string, Child>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly home: string,
    private readonly pace = { backOffMs: 100 },
  ) {
    super();
  }

  get processes(): { name: string; pid: number }[] {
    return [...this.children].flatMap(([name, { pid }]) => (pid ? [{ name, pid }] : []));
  }

  /** Resolves once the child is ready. A first start that fails is not repeated: its cause needs a person. */
  async start(spec: ChildSpec): Promise<void> {
    const log = new LogFile(logPath(this.home, spec.name));
    this.keepRunning(await this.launch(spec, log), () => this.launch(spec, log), spec.name).catch((error) => {
      if (!this.stopping.signal.aborted) this.emit('gaveUp', error);
    });
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    for (const child of [...this.children.values()].reverse()) await child.stop();
  }

  private async launch(spec: ChildSpec, log: LogFile): Promise<Child> {
    this.stopping.signal.throwIfAborted();
    const child = new Child(spec, log, (line) => this.emit('line', spec.name, line));
    this.children.set(spec.name, child);
    try {
      this.emit('spawned');
    } catch (error) {
      // One that could not be recorded would be left beside the next attempt's.
      await child.stop();
      throw error;
    }
    await child.untilReady();
    return child;
  }

  /** On a full disk every start would fail, and use up the attempts. */
  private async untilRoom(name: string): Promise<void> {
    if (!hasRoomToStart(this.home)) this.emit('waitsForRoom', name);
    while (!hasRoomToStart(this.home)) await sleep(LOOK_FOR_ROOM_MS, undefined, { signal: this.stopping.signal });
  }

  private async keepRunning(first: Child, launch: () => Promise<Child>, name: string): Promise<void> {
    const { signal } = this.stopping;
    let child: Child | undefined = first;
    let setbacks = 0;
    for (;;) {
      const readyAt = Date.now();
      const how = await child.ended;
      if (signal.aborted) return;
      this.emit('died', name, how);
      if (Date.now() - readyAt > STEADY_MS) setbacks = 0;

      child = undefined;
      for (let attempt = 1; !child; attempt++) {
        await sleep(this.pace.backOffMs * 2 ** Math.min(setbacks++, MOST_DOUBLINGS), undefined, { signal });
        await this.untilRoom(name);
        child = await launch().catch((error) => {
          if (attempt === FAILED_STARTS_ALLOWED) throw error;
          return undefined;
        });
      }
      this.emit('restarted', name);
    }
  }
}
