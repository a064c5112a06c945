import { Refusal } from '#contracts';
import type { ClaimTurn, EndTurn, LaneEvent, QueueTurn, RunningTurn, Turn } from '#contracts';
import type { Decider } from '#eventing';

export const MAX_WAITING = 100;

interface Lane {
  running?: RunningTurn;
  waiting: Turn[];
}

const IDLE: Lane = { waiting: [] };

const starting = (turn: Turn | undefined): LaneEvent[] => (turn ? [{ type: 'lane.turn-started', data: { turn } }] : []);

export const lane: Decider<Lane, QueueTurn | ClaimTurn | EndTurn, LaneEvent> = {
  name: 'lane',
  snapshotShape: 1,

  decide({ running, waiting } = IDLE, { type, data }) {
    switch (type) {
      case 'lane.queue-turn': {
        const { turn } = data;
        // Only a person can be told no. A turn that carries an outcome must never be dropped.
        if (turn.messageTs && waiting.length >= MAX_WAITING) {
          throw new Refusal('too-many-waiting', `${MAX_WAITING} messages are already waiting. Send this again later.`);
        }
        const ahead = running ? waiting.length + 1 : 0;
        return [{ type: 'lane.turn-queued', data: { turn, ahead } }, ...starting(running ? undefined : turn)];
      }
      case 'lane.claim-turn':
        if (running?.turn.id !== data.turnId) throw new Refusal('turn-not-running', 'That turn is not running.');
        if (running.workerRun === data.workerRun) return [];
        if (running.workerRun) throw new Refusal('claimed-by-another', 'Another worker has begun that turn.');
        return [{ type: 'lane.turn-claimed', data }];
      case 'lane.end-turn': {
        const wasRunning = running?.turn.id === data.turnId;
        const turn = wasRunning ? running.turn : waiting.find(({ id }) => id === data.turnId);
        if (!turn) return [];
        const ended: LaneEvent = { type: 'lane.turn-ended', data: { turn, outcome: data.outcome } };
        return [ended, ...starting(wasRunning ? waiting[0] : undefined)];
      }
    }
  },

  evolve({ running, waiting } = IDLE, { type, data }) {
    const without = (turn: Turn): Turn[] => waiting.filter(({ id }) => id !== turn.id);
    switch (type) {
      case 'lane.turn-queued':
        return { running, waiting: [...waiting, data.turn] };
      case 'lane.turn-started':
        return { running: { turn: data.turn }, waiting: without(data.turn) };
      case 'lane.turn-claimed':
        return { running: running && { ...running, workerRun: data.workerRun }, waiting };
      case 'lane.turn-ended':
        return { running: running?.turn.id === data.turn.id ? undefined : running, waiting: without(data.turn) };
    }
  },
};
