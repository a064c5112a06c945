import { Refusal, type Caps, type CapsEvent, type NoteCapReached, type RaiseCap, type SetCaps } from '#contracts';
import type { Decider } from '#eventing';

/** A cap that has been reached on the latest day that any was. */
interface Reach {
  personId?: string;
  /** Its owner has been asked, and has not changed it since. */
  asked: boolean;
  raisedTo?: number;
}

export interface CapsState {
  caps: Caps;
  day?: string;
  reaches: Reach[];
}

type CapOfDay = { personId?: string; day: string };

export const NO_CAPS: CapsState = { caps: {}, reaches: [] };

const kindOf = ({ personId }: { personId?: string }): keyof Caps => (personId ? 'member' : 'workspace');

export const reachesOn = (state: CapsState, day: string): Reach[] => (state.day === day ? state.reaches : []);

export const reachOf = (state: CapsState, { personId, day }: CapOfDay): Reach | undefined =>
  reachesOn(state, day).find((reach) => reach.personId === personId);

export const limitOf = (state: CapsState, cap: CapOfDay): number | undefined =>
  reachOf(state, cap)?.raisedTo ?? state.caps[kindOf(cap)];

function withReach(state: CapsState, { personId, day }: CapOfDay, change: Omit<Reach, 'personId'>): CapsState {
  const others = reachesOn(state, day).filter((reach) => reach.personId !== personId);
  return { ...state, day, reaches: [...others, { ...reachOf(state, { personId, day }), personId, ...change }] };
}

/** A workspace's daily caps. Who may change them, and which day it is, are checked before a command gets here. */
export const caps: Decider<CapsState, SetCaps | RaiseCap | NoteCapReached, CapsEvent> = {
  name: 'caps',
  snapshotShape: 1,

  decide(state = NO_CAPS, { type, data }) {
    switch (type) {
      case 'caps.set':
        if (data.workspace === state.caps.workspace && data.member === state.caps.member) return [];
        return [{ type: 'caps.changed', data }];
      case 'caps.raise': {
        const limit = limitOf(state, data);
        if (!limit) throw new Refusal('no-cap', 'That cap has been removed, so there is nothing to raise.');
        if (data.limit === limit) return [];
        if (data.limit < limit) {
          throw new Refusal('not-higher', `That cap is already ${limit.toLocaleString('en-US')} tokens for today.`);
        }
        return [{ type: 'caps.raised', data }];
      }
      case 'caps.note-reached': {
        const reach = reachOf(state, data);
        const outdated = data.limit !== limitOf(state, data) || data.day < (state.day ?? '');
        return outdated || reach?.asked ? [] : [{ type: 'caps.reached', data: { ...data, again: Boolean(reach) } }];
      }
    }
  },

  evolve(state = NO_CAPS, { type, data }) {
    switch (type) {
      case 'caps.changed': {
        // A new cap replaces today's raise, or the owner could not lower it.
        const reaches = state.reaches.map((reach) =>
          data[kindOf(reach)] === state.caps[kindOf(reach)] ? reach : { personId: reach.personId, asked: false },
        );
        return { ...state, caps: { workspace: data.workspace, member: data.member }, reaches };
      }
      case 'caps.raised':
        return withReach(state, data, { asked: false, raisedTo: data.limit });
      case 'caps.reached':
        return withReach(state, data, { asked: true });
    }
  },
};
