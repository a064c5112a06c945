import { Refusal, type GrantEvent, type UseGrant } from '#contracts';
import type { Decider } from '#eventing';

/** Which call used an approval that came after its turn had parked. That call may be sent again; no other passes. */
export const grant: Decider<{ callId: string }, UseGrant, GrantEvent> = {
  name: 'grant',

  decide(state, { data }) {
    if (!state) return [{ type: 'grant.used', data }];
    if (state.callId === data.callId) return [];
    throw new Refusal('grant-used', 'That approval has been used.');
  },

  evolve: (_state, { data }) => data,
};
