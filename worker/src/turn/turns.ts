import type { ScreenshotOrder, Start, Steer } from '#worker-protocol';
import { screenshotPieces } from '../desktop/screenshots.js';
import type { Orders } from '../gateway/link.js';
import type { Computer } from './computer.js';
import { killProcessesOf } from './processes.js';
import { TurnRun } from './turn-run.js';

const STEERS_REMEMBERED = 200;
const ALREADY_GIVEN =
  "Your last turn was cut off just after the person's latest message reached you. Act on that message, unless you have.";

interface Known {
  run: TurnRun;
  conversationId: string;
  /** Settles when the turn has let go of its session. */
  over: Promise<unknown>;
}

/** Runs different conversations side by side, and one conversation's turns in order. */
export class Turns implements Orders {
  private readonly turns = new Map<string, Known>();
  /** A turn can be ended outside before word gets there of a message that it took. That message then comes as a turn. */
  private steered: string[] = [];

  constructor(private readonly computer: Computer) {}

  known(): { turns: string[]; commands: string[] } {
    return { turns: [...this.turns.keys()], commands: this.computer.commands.known() };
  }

  start(start: Start): void {
    const { turnId, conversationId } = start;
    if (this.turns.has(turnId)) return;
    const run = new TurnRun(
      start,
      this.computer,
      (id) => (this.steered = [id, ...this.steered].slice(0, STEERS_REMEMBERED)),
    );
    const previous = [...this.turns.values()].findLast((turn) => turn.conversationId === conversationId);
    const over = Promise.resolve(previous?.over).then(() =>
      run.run(this.steered.includes(turnId) ? ALREADY_GIVEN : start.brief.prompt),
    );
    this.turns.set(turnId, { run, conversationId, over });
    void over.finally(() => this.turns.delete(turnId));
  }

  steer(steer: Steer): void {
    this.turns.get(steer.turnId)?.run.steering.offer(steer);
  }

  kill(commandId: string): void {
    this.computer.commands.kill(commandId);
  }

  screenshot(order: ScreenshotOrder): void {
    const { desktop, link } = this.computer;
    void screenshotPieces(order, desktop).then((pieces) => pieces.forEach((piece) => link.stream(piece)));
  }

  showScreen(viewerId: string): void {
    this.computer.screens.show(viewerId);
  }

  stop(turnId: string): void {
    this.turns.get(turnId)?.run.stop();
  }

  async killAll(): Promise<void> {
    await this.computer.warm.dropAll();
    await Promise.all([...this.turns.values()].map(({ run }) => killProcessesOf(run.mark)));
  }
}
