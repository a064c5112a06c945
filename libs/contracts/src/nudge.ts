import { z } from 'zod';
import { Repo, Sha } from './ids.js';
import { command, event } from './message.js';

/**
 * A reason to look at the repo's pull requests that match any of these. It says nothing of what happened: whoever acts
 * reads that from GitHub, so order and repeats do not matter.
 */
export const Nudge = z.object({
  repo: Repo,
  number: z.number().int().optional(),
  /** A commit whose checks changed. */
  sha: Sha.optional(),
  /** A branch that was pushed to, which may be a head or a base. */
  branch: z.string().min(1).optional(),
});
export type Nudge = z.infer<typeof Nudge>;

export class GiveNudge extends command('nudge.give', Nudge) {}

export const NudgeEvent = z.discriminatedUnion('type', [event('nudge.given', Nudge)]);
export type NudgeEvent = z.infer<typeof NudgeEvent>;
