import { DEFAULT_ACCESS, type AccessEvent, type AccessMode, type ChooseAccess } from '#contracts';
import type { Decider } from '#eventing';

export const access: Decider<AccessMode, ChooseAccess, AccessEvent> = {
  name: 'access',
  decide: (mode = DEFAULT_ACCESS, { data }) => (data.mode === mode ? [] : [{ type: 'access.chosen', data }]),
  evolve: (_mode, { data }) => data.mode,
};
