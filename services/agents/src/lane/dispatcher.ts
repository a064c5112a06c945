import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  CheckCaps,
  DRAIN,
  DRAIN_HOLDS_MS,
  PauseTurn,
  ResumeTurn,
  SettleSlot,
  spenderOf,
  StartTurn,
  type ReachedCap,
} from '#contracts';
import { Bus, EventStore, Live } from '#eventing';
import { KeyedQueue, Settings } from '#platform';
import { NO_SLOTS, SLOTS, slots } from '../slots/slots.js';
import { frontOf, IDLE, lane, type Lane } from './lane.js';

/**
 * Takes a lane's turns past the daily caps and into a slot. It goes by what is stored and nothing else, so calling it
 * is always harmless, and calling it again mends whatever a crash left half done.
 */
@Injectable()
export class Dispatcher {
  private readonly lanes = new KeyedQueue();
  private drainingUntil = 0;

  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly settings: Settings,
    live: Live,
  ) {
    live.listen(DRAIN, z.unknown(), () => {
      this.drainingUntil = performance.now() + DRAIN_HOLDS_MS;
      return true;
    });
  }

  advance(laneId: string): Promise<void> {
    return this.lanes.run(laneId, async () => {
      // The lane may change at any moment, and only a turn that has been checked may start.
      for (let state = await this.load(laneId), seen = -1; state.revision !== seen; state = await this.load(laneId)) {
        seen = state.revision;
        if (await this.followCaps(laneId, state)) continue;
        if (await this.startInSlot(laneId, state)) return;
      }
    });
  }

  private async load(laneId: string): Promise<Lane> {
    return (await this.store.load(lane, laneId)) ?? IDLE;
  }

  /** Says whether it paused or resumed anything. */
  private async followCaps(laneId: string, { waiting }: Lane): Promise<boolean> {
    // One answer for each person, so that their turns keep their order.
    const caps = new Map<string, ReachedCap | undefined>();
    let changed = false;
    for (const { turn, paused = false } of waiting) {
      if (!caps.has(turn.requester)) caps.set(turn.requester, await this.bus.send(new CheckCaps(spenderOf(turn))));
      const cap = caps.get(turn.requester);
      if (paused === Boolean(cap)) continue;
      changed = true;
      const command = cap
        ? new PauseTurn(laneId, { turn, cap, midTurn: false }, randomUUID())
        : new ResumeTurn(laneId, { turnId: turn.id }, randomUUID());
      await this.store.run(lane, command);
    }
    return changed;
  }

  /** Says whether it started a turn. */
  private async startInSlot(laneId: string, state: Lane): Promise<boolean> {
    const wish = frontOf(state);
    const settling = { laneId, revision: state.revision, wish, limit: this.settings.turnsAtOnce };
    await this.store.run(slots, new SettleSlot(SLOTS, settling, randomUUID()));
    if (!wish || state.running) return false;
    const { holding } = (await this.store.load(slots, SLOTS)) ?? NO_SLOTS;
    if (!holding.some(({ turn }) => turn.id === wish.turn.id)) return false;
    // It keeps its slot, where the sweep finds it.
    if (performance.now() < this.drainingUntil) return false;
    const { events } = await this.store.run(lane, new StartTurn(laneId, { turnId: wish.turn.id }, randomUUID()));
    return events.length > 0;
  }
}
