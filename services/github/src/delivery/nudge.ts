import { idFrom, type GiveNudge, type Nudge, type NudgeEvent } from '#contracts';
import type { Decider } from '#eventing';

/** One for each thing to look at, so a look that keeps failing holds up no other. */
export const nudgeIdOf = ({ repo, number, sha, branch }: Nudge): string =>
  idFrom('nudge', repo.toLowerCase(), number ?? '', sha ?? '', branch ?? '');

export const nudge: Decider<object, GiveNudge, NudgeEvent> = {
  name: 'nudge',
  snapshotShape: 1,
  decide: (_state, { data }) => [{ type: 'nudge.given', data }],
  evolve: () => ({}),
};
