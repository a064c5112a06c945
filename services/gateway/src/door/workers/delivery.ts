import {
  ClaimTurn,
  endTurn,
  laneOf,
  ListRunningTurns,
  lostOutcome,
  Refusal,
  SettleTerms,
  type RunningTurn,
  type Turn,
} from '#contracts';
import type { Context } from '#eventing';
import { clip, KeyedQueue, logger, messageOf, Settings } from '#platform';
import { MAX_REASON, type Hello, type Start, type ToWorker } from '#worker-protocol';
import { promptOf } from '../../briefs/prompt-of.js';
import { withClis } from '../../connections/give-clis.js';
import { withHomeWanted } from '../../prepared/prepared-home.js';
import { withSecrets } from '../../secrets/job-secrets.js';
import { briefFor } from '../../tools/index.js';
import { TurnKeys } from '../turn-keys.js';
import { Blocked, prepareJob } from './job-setup.js';
import { Reports } from './reports.js';
import { steersFor } from './steers.js';

const log = logger('gateway');

const MAX_ATTEMPTS = 3;
const RESTARTED = "The agent's computer restarted in the middle of the turn. The turn was not run again.";

export interface Line {
  computerId: string;
  isOpen(): boolean;
  send(message: ToWorker): void;
}

/** Keeps one worker's turns the same as its computer's running turns. All it knows comes from the hello and the lanes. */
export class Delivery {
  /** The turns that the worker has, or is about to be sent. */
  private readonly given: Set<string>;
  private readonly failedAttempts = new Map<string, number>();
  private readonly queue = new KeyedQueue();
  private running = new Map<string, RunningTurn>();

  constructor(
    private readonly line: Line,
    private readonly hello: Hello,
    private readonly context: Context,
  ) {
    this.given = new Set(hello.turns);
  }

  runningTurn(turnId: string): Turn | undefined {
    return this.running.get(turnId)?.turn;
  }

  hasExactly(turnIds: string[]): boolean {
    return turnIds.length === this.given.size && turnIds.every((id) => this.given.has(id));
  }

  reconcile(): Promise<void> {
    const { computerId } = this.line;
    return this.queue.run(computerId, async () => {
      const listed = await this.context.send(new ListRunningTurns({ computerId }));
      this.running = new Map(listed.map((running) => [running.turn.id, running]));
      for (const turnId of this.given) {
        if (this.running.has(turnId)) continue;
        this.given.delete(turnId);
        this.line.send({ type: 'stop', turnId });
      }
      for (const { turn } of listed) {
        if (this.given.has(turn.id)) {
          await this.steer(turn);
          continue;
        }
        this.given.add(turn.id);
        // A brief can be slow to make, and must not hold up the other turns.
        this.deliver(turn)
          .then(() => this.steer(turn))
          .catch((error: unknown) => {
            log.warn({ turnId: turn.id, err: error }, 'A turn could not be delivered, and will be tried again');
            this.given.delete(turn.id);
          });
      }
    });
  }

  private async deliver(turn: Turn): Promise<void> {
    try {
      // Before the claim, so that a turn whose computer restarts during a long build simply waits for the next one.
      await prepareJob(turn, () => this.line.isOpen() && this.given.has(turn.id), this.context);
      if (!this.line.isOpen()) return;
      await this.context.send(new ClaimTurn(laneOf(turn), { turnId: turn.id, workerRun: this.hello.workerRun }));
      const briefed = await withClis(await this.startOf(turn), turn, this.hello, this.context);
      const asking = await withHomeWanted(briefed, turn, this.hello, this.context);
      const start = await withSecrets(asking, turn, this.hello, this.context);
      if (this.given.has(turn.id)) this.line.send(start);
    } catch (error) {
      if (error instanceof Refusal && error.code === 'claimed-by-another') {
        return void (await this.context.send(endTurn(turn, lostOutcome(turn, RESTARTED))));
      }
      const reason = clip(this.reasonToFail(turn, error), MAX_REASON);
      await this.context.send(endTurn(turn, { status: error instanceof Blocked ? 'blocked' : 'failed', reason }));
    }
  }

  /** The worker ignores a message that it already has, or whose turn it has yet to get. */
  private async steer(turn: Turn): Promise<void> {
    for (const message of await steersFor(turn, this.context.send)) {
      this.line.send({ type: 'steer', turnId: turn.id, id: message.id, prompt: await promptOf(message, this.context) });
    }
  }

  private async startOf(turn: Turn): Promise<Start> {
    const { get } = this.context;
    const { model, stallSeconds } = get(Settings);
    // First, since what the brief offers depends on who pays.
    const { payer, model: name, blind } = await this.context.send(new SettleTerms({ turn }));
    const [brief, key] = await Promise.all([
      briefFor(turn, this.context),
      get(TurnKeys).issue(turn),
      get(Reports).expect(turn),
    ]);
    const { id: turnId, conversationId } = turn;
    const format = model?.kind === 'anthropic' ? 'anthropic' : 'openai';
    const via = payer.kind === 'provider' ? format : payer.kind;
    return { type: 'start', turnId, conversationId, key, brief, model: { via, name, blind }, stallSeconds };
  }

  /** Throws the error on when another attempt may do better. */
  private reasonToFail(turn: Turn, error: unknown): string {
    if (error instanceof Refusal) return error.message;
    const attempts = (this.failedAttempts.get(turn.id) ?? 0) + 1;
    this.failedAttempts.set(turn.id, attempts);
    if (attempts < MAX_ATTEMPTS || !this.line.isOpen()) throw error;
    return `The turn could not be started: ${messageOf(error)}`;
  }
}
