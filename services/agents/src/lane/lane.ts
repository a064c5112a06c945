import { idFrom, isJob, Refusal, textOwnerOf } from '#contracts';
import type { ClaimTurn, EndTurn, LaneEvent, PauseTurn, QueueTurn, ResumeTurn, RunningTurn } from '#contracts';
import type { StartTurn, TakeSteer, Turn } from '#contracts';
import type { Decider } from '#eventing';
import { takeSteer, turnSteeredBy } from './steering.js';

export const MAX_WAITING = 100;
export const GO_ON_TEXT = 'go-on-after-cap';

export interface Entry {
  turn: Turn;
  /** When it was queued, which is its place among all turns that want a slot. */
  since: string;
  paused?: boolean;
  /** The running turn that it was offered to. */
  steers?: string;
}

export interface Lane {
  running?: RunningTurn & Entry;
  waiting: Entry[];
  /** Counts its events, so that the slots can tell old news of it from new. */
  revision: number;
}

export const IDLE: Lane = { waiting: [], revision: 0 };

/** The turn that needs a slot. A paused turn lets others by, since they may be someone else's. */
export const frontOf = ({ running, waiting }: Lane): Entry | undefined =>
  running ?? waiting.find(({ paused }) => !paused);

function pause({ running, waiting }: Lane, { turn: { id }, cap, midTurn }: PauseTurn['data']): LaneEvent[] {
  const entry: Entry | undefined = (midTurn ? [running] : waiting).find((candidate) => candidate?.turn.id === id);
  if (!entry || entry.paused) return [];
  const { turn, since } = entry;
  const outcome = { status: 'paused', cap, unstarted: !midTurn } as const;
  const ended: LaneEvent = { type: 'lane.turn-ended', data: { turn, outcome } };
  // A job gives up its place meanwhile and needs another to go on, which is the ledger's business.
  if (isJob(turn.agent)) return [ended];
  if (!midTurn) return [{ type: 'lane.turn-paused', data: { turn, cap } }];
  const rest = { ...turn, id: idFrom('rest', id), prompt: `${textOwnerOf(turn.agent)}.${GO_ON_TEXT}` };
  return [
    ended,
    { type: 'lane.turn-queued', data: { turn: rest, ahead: 0, since, restOf: id } },
    { type: 'lane.turn-paused', data: { turn: rest, cap } },
  ];
}

type LaneCommand = QueueTurn | StartTurn | ClaimTurn | PauseTurn | ResumeTurn | EndTurn | TakeSteer;

export const lane: Decider<Lane, LaneCommand, LaneEvent> = {
  name: 'lane',
  snapshotShape: 3,

  decide(state = IDLE, { type, data }) {
    const { running, waiting } = state;
    switch (type) {
      case 'lane.queue-turn': {
        const { turn } = data;
        // Paused messages count against their own author alone, so that one member cannot fill a coordinator's lane.
        const inTheWay = waiting.filter((entry) => !entry.paused || entry.turn.requester === turn.requester);
        // Only a person can be told no. A turn that carries an outcome must never be dropped.
        if (turn.messageTs && inTheWay.length >= MAX_WAITING) {
          throw new Refusal('too-many-waiting', `${MAX_WAITING} messages are already waiting. Send this again later.`);
        }
        const [ahead, steers] = [inTheWay.length + (running ? 1 : 0), data.maySteer && turnSteeredBy(turn, state)];
        return [{ type: 'lane.turn-queued', data: { ...data, ahead, ...(steers && { steers }) } }];
      }
      case 'lane.take-steer':
        return takeSteer(state, data);
      case 'lane.start-turn': {
        const turn = running ? undefined : frontOf(state)?.turn;
        return turn?.id === data.turnId ? [{ type: 'lane.turn-started', data: { turn } }] : [];
      }
      case 'lane.claim-turn':
        if (running?.turn.id !== data.turnId) throw new Refusal('turn-not-running', 'That turn is not running.');
        if (running.workerRun === data.workerRun) return [];
        if (running.workerRun) throw new Refusal('claimed-by-another', 'Another worker has begun that turn.');
        return [{ type: 'lane.turn-claimed', data }];
      case 'lane.pause-turn':
        return pause(state, data);
      case 'lane.resume-turn': {
        const turn = waiting.find((entry) => entry.paused && entry.turn.id === data.turnId)?.turn;
        return turn ? [{ type: 'lane.turn-resumed', data: { turn } }] : [];
      }
      case 'lane.end-turn': {
        const turn = [running, ...waiting].find((entry) => entry?.turn.id === data.turnId)?.turn;
        return turn ? [{ type: 'lane.turn-ended', data: { turn, outcome: data.outcome } }] : [];
      }
    }
  },

  evolve: (state = IDLE, event) => ({ ...state, ...changeBy(event, state), revision: state.revision + 1 }),
};

function changeBy({ type, data }: LaneEvent, { running, waiting }: Lane): Partial<Lane> {
  if (type === 'lane.turn-claimed') return { running: running && { ...running, workerRun: data.workerRun } };
  const isIt = (entry?: Entry): boolean => entry?.turn.id === data.turn.id;
  const others = waiting.filter((entry) => !isIt(entry));
  switch (type) {
    case 'lane.turn-queued': {
      const entry = { turn: data.turn, since: data.since ?? '', steers: data.steers };
      return { waiting: data.restOf ? [entry, ...waiting] : [...waiting, entry] };
    }
    case 'lane.turn-started':
      return { running: waiting.find(isIt), waiting: others };
    case 'lane.turn-paused':
    case 'lane.turn-resumed': {
      const paused = type === 'lane.turn-paused';
      return { waiting: waiting.map((entry) => (isIt(entry) ? { ...entry, paused } : entry)) };
    }
    case 'lane.turn-steered':
      return { waiting: others };
    case 'lane.turn-ended':
      return { running: isIt(running) ? undefined : running, waiting: others };
  }
}
