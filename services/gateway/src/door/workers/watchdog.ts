import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { endTurn, ListRunningTurns, lostOutcome, StopComputer, type Message, type Turn } from '#contracts';
import { Bus, Live, timer } from '#eventing';
import { Settings } from '#platform';
import { probeSubject } from './signals.js';

const MAX_SILENCE_SECONDS = 60;
const MAX_WAKING_SECONDS = 15 * 60;
const PROBE_MS = 2000;
const LOOKED_AWAY_MS = 15_000;

/** The computer is stopped first, so that the next turn in a lane wakes a new one. */
export const giveUpOn = (computerId: string, turns: Turn[], reason: string): Message[] => [
  new StopComputer(computerId, { reason }),
  ...turns.map((turn) => endTurn(turn, lostOutcome(turn, reason))),
];

/** Counts from when this process first missed a worker, so time that the services were down is held against nobody. */
@Injectable()
export class Watchdog {
  private silentSince = new Map<string, number>();
  private lookedAt = 0;

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly live: Live,
  ) {}

  async look(): Promise<Message[]> {
    const listed = await this.bus.send(new ListRunningTurns({}));
    const running = listed.map(({ turn }) => turn);
    const now = performance.now();
    const before = now - this.lookedAt > LOOKED_AWAY_MS ? undefined : this.silentSince;
    [this.silentSince, this.lookedAt] = [new Map<string, number>(), now];

    const orders = [...new Set(running.map(({ computerId }) => computerId))].map(async (computerId) => {
      const turns = running.filter((turn) => turn.computerId === computerId);
      const answer = await this.answers(computerId, turns);
      if (answer) return [];
      const hasBegun = listed.some(({ turn, workerRun }) => workerRun && turn.computerId === computerId);
      const seconds = this.patienceFor({ waking: answer === undefined && !hasBegun });
      const since = before?.get(computerId) ?? now;
      if (now - since >= seconds * 1000) {
        return giveUpOn(computerId, turns, `The agent's computer did not answer for ${seconds} seconds.`);
      }
      this.silentSince.set(computerId, since);
      return [];
    });
    return (await Promise.all(orders)).flat();
  }

  /** A computer may be slow to start, and failing its turn would make a person type their message again. */
  private patienceFor({ waking }: { waking: boolean }): number {
    const { stallSeconds } = this.settings;
    if (stallSeconds < MAX_SILENCE_SECONDS) return stallSeconds;
    return waking ? MAX_WAKING_SECONDS : MAX_SILENCE_SECONDS;
  }

  /** Gives nothing when the computer's worker is not connected. */
  private answers(computerId: string, turns: Turn[]): Promise<boolean | undefined> {
    const ids = turns.map(({ id }) => id);
    return this.live.request(probeSubject(computerId), ids, z.boolean(), PROBE_MS).catch(() => false);
  }
}

export const failTurnsOfSilentWorkers = timer('fail-turns-of-silent-workers', 1000, (_now, { get }) =>
  get(Watchdog).look(),
);
