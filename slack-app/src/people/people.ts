import type { Context } from '#eventing';
import { Settings } from '#platform';
import { exclusionOf, type Exclusion, type Profile } from './admission.js';
import { Directory } from './directory.js';

export const profileOf = (user: string, { get }: Context): Promise<Profile> => get(Directory).profile(user);

export interface Visit {
  user: string;
  /** Left out for App Home, forms and DMs. */
  channel?: string;
}

/** Why this person may not use the app here, if they may not. Throws when Slack cannot say. */
export async function exclusionFor(visit: Visit, context: Context): Promise<Exclusion | undefined> {
  const { allowed } = context.get(Settings);
  const exclusion = exclusionOf(await profileOf(visit.user, context), allowed);
  if (exclusion || !visit.channel || allowed.includes('shared-channels')) return exclusion;
  return (await context.get(Directory).isShared(visit.channel)) ? 'shared-channels' : undefined;
}
