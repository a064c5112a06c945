import { taskOf, type SettleSlot, type SlotsEvent, type SlotWish } from '#contracts';
import type { Decider } from '#eventing';

/** There is one set of slots for the whole installation. */
export const SLOTS = 'all';

export interface Slots {
  holding: SlotWish[];
  /** Oldest first. */
  waiting: SlotWish[];
}

export const NO_SLOTS: Slots = { holding: [], waiting: [] };

function evolve({ holding, waiting }: Slots = NO_SLOTS, { type, data }: SlotsEvent): Slots {
  const isIt = ({ laneId }: SlotWish): boolean => laneId === data.laneId;
  const others = (wishes: SlotWish[]): SlotWish[] => wishes.filter((wish) => !isIt(wish));
  switch (type) {
    case 'slots.requested':
      return { holding, waiting: [...waiting, data].toSorted((a, b) => a.since.localeCompare(b.since)) };
    case 'slots.granted':
      return { holding: [...holding, ...waiting.filter(isIt)], waiting: others(waiting) };
    case 'slots.released':
      return { holding: others(holding), waiting: others(waiting) };
  }
}

/** How many turns run at once. A lane has one entry at most, so its next turn competes for the slot that it frees. */
export const slots: Decider<Slots, SettleSlot, SlotsEvent> = {
  name: 'slots',
  snapshotShape: 1,
  evolve,

  decide(state = NO_SLOTS, { data: { laneId, revision, wish, limit } }) {
    const about = ({ laneId, turn }: SlotWish): Extract<SlotsEvent, { type: 'slots.granted' }>['data'] => ({
      laneId,
      turnId: turn.id,
      taskId: taskOf(turn),
      waited: state.waiting.some((waiting) => waiting.turn.id === turn.id),
    });
    const known = [...state.holding, ...state.waiting].find((entry) => entry.laneId === laneId);
    const changed = known?.turn.id !== wish?.turn.id && revision >= (known?.revision ?? 0);
    const released: SlotsEvent[] = changed && known ? [{ type: 'slots.released', data: about(known) }] : [];
    const requested = (waits: boolean): SlotsEvent[] =>
      changed && wish ? [{ type: 'slots.requested', data: { laneId, revision, ...wish, waits } }] : [];

    const { holding, waiting } = [...released, ...requested(true)].reduce(evolve, state);
    const granted = waiting.slice(0, Math.max(0, limit - holding.length));
    return [
      ...released,
      ...requested(!granted.some((entry) => entry.laneId === laneId)),
      ...granted.map((entry): SlotsEvent => ({ type: 'slots.granted', data: about(entry) })),
    ];
  },
};
