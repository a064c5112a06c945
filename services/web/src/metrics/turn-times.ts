import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Counter, Histogram, Registry } from 'prom-client';
import { reactor, type Recorded } from '#eventing';

const SECONDS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];

type Step = Recorded<'lane.turn-queued' | 'lane.turn-started' | 'lane.turn-ended'>;

/** Goes by the events' own times. A turn that was queued or started before this process heard of it has no time. */
@Injectable()
export class TurnTimes {
  readonly registry = new Registry();
  private readonly lastSteps = new LRUCache<string, Pick<Step, 'type' | 'time'>>({ max: 10_000 });
  private readonly waits = new Histogram({
    name: 'adjutant_turn_wait_seconds',
    help: 'From queued to started.',
    labelNames: ['agent'],
    buckets: SECONDS,
    registers: [this.registry],
  });
  private readonly runs = new Histogram({
    name: 'adjutant_turn_run_seconds',
    help: 'From started to ended.',
    labelNames: ['agent'],
    buckets: SECONDS,
    registers: [this.registry],
  });
  private readonly ended = new Counter({
    name: 'adjutant_turns_ended_total',
    help: 'Turns that ended, by how.',
    labelNames: ['agent', 'outcome'],
    registers: [this.registry],
  });

  note(step: Step): void {
    const { id, agent } = step.data.turn;
    const before = this.lastSteps.get(id);
    const observe = (histogram: Histogram, since: Step['type']): void => {
      if (before?.type !== since) return;
      histogram.observe({ agent: agent.kind }, Math.max(0, Date.parse(step.time) - Date.parse(before.time)) / 1000);
    };
    this.lastSteps.set(id, { type: step.type, time: step.time });
    if (step.type === 'lane.turn-started') observe(this.waits, 'lane.turn-queued');
    if (step.type !== 'lane.turn-ended') return;
    observe(this.runs, 'lane.turn-started');
    this.ended.inc({ agent: agent.kind, outcome: step.data.outcome.status });
  }
}

/** A reactor runs in one process at a time, so the copies' figures add up to the whole. */
export const timeTurns = reactor('time-turns', {
  'lane.turn-queued': (event, { get }) => get(TurnTimes).note(event),
  'lane.turn-started': (event, { get }) => get(TurnTimes).note(event),
  'lane.turn-ended': (event, { get }) => get(TurnTimes).note(event),
});
