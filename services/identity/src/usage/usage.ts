import type { BeginCall, EndCall, UsageEvent } from '#contracts';
import type { Decider } from '#eventing';

/** The calls of one turn that have begun and not ended, by id. */
type OpenCalls = Record<string, BeginCall['data']>;

export const usage: Decider<OpenCalls, BeginCall | EndCall, UsageEvent> = {
  name: 'usage',

  decide(open = {}, { type, data }) {
    const begun = open[data.callId];
    switch (type) {
      case 'usage.begin-call':
        return begun ? [] : [{ type: 'usage.call-begun', data }];
      case 'usage.end-call':
        if (!begun) return [];
        return [{ type: 'usage.call-ended', data: { ...data, entry: begun.entry, replaces: begun.tokens } }];
    }
  },

  evolve: (open = {}, { type, data }) =>
    type === 'usage.call-begun'
      ? { ...open, [data.callId]: data }
      : Object.fromEntries(Object.entries(open).filter(([callId]) => callId !== data.callId)),
};
