import type { Start } from '#worker-protocol';
import type { Orders } from '../gateway/link.js';
import type { Computer } from './computer.js';
import { killProcessesOf } from './processes.js';
import { TurnRun } from './turn-run.js';

interface Known {
  run: TurnRun;
  conversationId: string;
  /** Settles when the turn has let go of its session. */
  over: Promise<unknown>;
}

/** Runs different conversations side by side, and one conversation's turns in order. */
export class Turns implements Orders {
  private readonly turns = new Map<string, Known>();

  constructor(private readonly computer: Computer) {}

  known(): string[] {
    return [...this.turns.keys()];
  }

  start(start: Start): void {
    const { turnId, conversationId } = start;
    if (this.turns.has(turnId)) return;
    const run = new TurnRun(start, this.computer);
    const previous = [...this.turns.values()].findLast((turn) => turn.conversationId === conversationId);
    const over = Promise.resolve(previous?.over).then(() => run.run());
    this.turns.set(turnId, { run, conversationId, over });
    void over.finally(() => this.turns.delete(turnId));
  }

  stop(turnId: string): void {
    this.turns.get(turnId)?.run.stop();
  }

  async killAll(): Promise<void> {
    await Promise.all(this.known().map(killProcessesOf));
  }
}
