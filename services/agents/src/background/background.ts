import type { BackgroundEvent, EndBackgroundCommand, RecordBackgroundStart } from '#contracts';
import type { Decider } from '#eventing';

interface Background {
  start: RecordBackgroundStart['data'];
  ended: boolean;
}

/** An exit, a stop and the loss of the computer may race, and the agent must hear of only one. */
export const background: Decider<Background, RecordBackgroundStart | EndBackgroundCommand, BackgroundEvent> = {
  name: 'background',

  decide(state, { type, data }) {
    if (type === 'background.record-start') return state ? [] : [{ type: 'background.started', data }];
    return state && !state.ended ? [{ type: 'background.ended', data: { ...state.start, ...data } }] : [];
  },

  evolve: (state, { type, data }) =>
    type === 'background.started' ? { start: data, ended: false } : state && { ...state, ended: true },
};
