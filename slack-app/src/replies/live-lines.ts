import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import {
  FindRunningTurn,
  idFrom,
  isJob,
  isQuiet,
  laneOf,
  ListRunningTurns,
  pageOf,
  TOOL_STEPS,
  ToolStep,
} from '#contracts';
import type { RunningTurn, Turn } from '#contracts';
import { Context, Live, timer } from '#eventing';
import { KeyedQueue, logger, messageOf } from '#platform';
import type { Card } from '../cards/blocks.js';
import { stepLine, wakingLine } from '../cards/live-line.js';
import { Outbox } from '../outbox/outbox.js';
import { TaskCards } from '../tasks/task-cards.js';
import { voiceOf } from './speaker.js';

const log = logger('slack');

export const PACE = {
  /** A turn that is over this soon after its first step shows no line at all. */
  firstStepMs: 3000,
  wakingMs: 10_000,
  startingMs: 20_000,
  /** Between any two edits. All lines together then take 20 of the 50 a minute that Slack allows a workspace. */
  editMs: 3000,
  /** How long a reply waits for its line to go. */
  clearMs: 2000,
};

interface Line {
  seenAt: number;
  waking?: boolean;
  shown?: { step: ToolStep; at: number };
  busy?: boolean;
}

const stepsId = ({ id }: Turn): string => idFrom('step-line', id);
const wakingId = ({ id }: Turn): string => idFrom('waking-line', id);
const isShown = (turn: Turn): boolean => !isJob(turn.agent) && !isQuiet(turn);

/**
 * Shows what a turn is busy with: waking its computer, or its latest tool call. A line is a message of its own, edited
 * in place and deleted at the end, so it outlasts any stream and is the same where the workspace has none.
 */
@Injectable()
export class LiveLines implements OnModuleDestroy {
  private readonly steps = new LRUCache<string, { latest: ToolStep; since: number }>({ max: 1000 });
  private readonly lines = new LRUCache<string, Line>({ max: 1000 });
  private readonly turns = new KeyedQueue();
  private readonly stopListening: () => void;
  private editedAt = 0;

  constructor(
    private readonly context: Context,
    private readonly outbox: Outbox,
    private readonly tasks: TaskCards,
    live: Live,
  ) {
    this.stopListening = live.listen(TOOL_STEPS, ToolStep, (latest) => {
      this.steps.set(latest.turnId, { latest, since: this.steps.get(latest.turnId)?.since ?? Date.now() });
    });
  }

  /** Starts whatever change is due. When edits are scarce, the line that has waited longest goes first. */
  async refresh(): Promise<void> {
    const running = (await this.context.send(new ListRunningTurns({}))).filter(({ turn }) => isShown(turn));
    const shownAt = ({ turn }: RunningTurn): number => this.lines.get(turn.id)?.shown?.at ?? 0;
    for (const one of running.sort((a, b) => shownAt(a) - shownAt(b))) {
      const { id } = one.turn;
      const line = this.lines.get(id) ?? { seenAt: Date.now() };
      this.lines.set(id, line);
      const change = line.busy ? undefined : this.changeFor(one, line, Date.now());
      if (!change) continue;
      line.busy = true;
      void this.turns
        .run(id, change)
        .catch((error: unknown) => log.info({ turnId: id }, `A live line fell behind: ${messageOf(error)}`))
        .finally(() => (line.busy = false));
    }
  }

  /** Takes an ended turn's lines away as `reply` gives its answer, which a slow or failed deletion must not hold up. */
  async giveWay(turn: Turn, reply: () => Promise<void>): Promise<void> {
    const cleared = isShown(turn) ? this.turns.run(turn.id, () => this.clear(turn)) : Promise.resolve();
    await Promise.race([cleared.catch(() => undefined), delay(PACE.clearMs, undefined, { ref: false })]);
    await reply();
    await cleared;
  }

  onModuleDestroy(): void {
    this.stopListening();
  }

  private changeFor({ turn, workerRun }: RunningTurn, line: Line, now: number): (() => Promise<void>) | undefined {
    const steps = this.steps.get(turn.id);
    const isWaking = !workerRun && !steps && now - line.seenAt >= PACE.wakingMs;
    if (isWaking !== Boolean(line.waking)) {
      return async () => {
        await (isWaking
          ? this.show(turn, wakingId(turn), wakingLine(pageOf(turn)))
          : this.outbox.remove(wakingId(turn)));
        line.waking = isWaking;
      };
    }
    if (!steps || steps.latest === line.shown?.step || now - steps.since < PACE.firstStepMs) return undefined;
    if (line.shown) {
      if (now - Math.max(this.editedAt, line.shown.at) < PACE.editMs) return undefined;
      this.editedAt = now;
    }
    line.shown = { step: steps.latest, at: now };
    return () => this.show(turn, stepsId(turn), stepLine(steps.latest, pageOf(turn)));
  }

  private async show(turn: Turn, id: string, card: Card): Promise<void> {
    const to = { ...(await this.tasks.audienceOf(turn)), ...(await voiceOf(turn.agent, this.context)) };
    if (!(await this.isRunning(turn))) return;
    await this.outbox.show(id, to, card);
    // Another process may have cleared up after the turn meanwhile.
    if (!(await this.isRunning(turn))) await this.clear(turn);
  }

  private async isRunning(turn: Turn): Promise<boolean> {
    return (await this.context.send(new FindRunningTurn({ laneId: laneOf(turn) })))?.turn.id === turn.id;
  }

  private async clear(turn: Turn): Promise<void> {
    this.steps.delete(turn.id);
    await Promise.all([wakingId(turn), stepsId(turn)].map((id) => this.outbox.remove(id)));
  }
}

export const showLiveLines = timer('show-live-lines', 500, (_now, { get }) => get(LiveLines).refresh());
