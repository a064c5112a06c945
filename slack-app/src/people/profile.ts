import { z } from 'zod';
import type { Profile } from './admission.js';

const flag = z.boolean().default(false);
const words = z.string().nullish();

const User = z.object({
  id: z.string(),
  name: words,
  real_name: words,
  profile: z.object({ real_name: words, display_name: words }).optional(),
  team_id: words,
  tz: words,
  enterprise_user: z.object({ enterprise_id: words, teams: z.array(z.string()).nullish() }).nullish(),
  deleted: flag,
  is_bot: flag,
  is_admin: flag,
  is_owner: flag,
  is_restricted: flag,
  is_ultra_restricted: flag,
  is_stranger: flag,
});

/** Reads the `user` of a users.info reply, as seen from the workspace that the app is installed in. */
export function profileFrom(reply: unknown, home: { team_id: string; enterprise_id?: string | null }): Profile {
  const user = User.parse(reply);
  const isSibling = Boolean(home.enterprise_id) && user.enterprise_user?.enterprise_id === home.enterprise_id;
  // On Enterprise Grid, `team_id` may be any of the person's workspaces, or absent.
  const teams = [user.team_id, ...(user.enterprise_user?.teams ?? [])];
  const isLocal = teams.includes(home.team_id) && !user.is_stranger;
  const names = [user.profile?.real_name, user.real_name, user.profile?.display_name, user.name];
  return {
    id: user.id,
    name: names.find((name) => name?.trim()) ?? user.id,
    timeZone: user.tz ?? undefined,
    isAdmin: isLocal && (user.is_admin || user.is_owner),
    // Slack does not mark Slackbot as a bot.
    isBot: user.is_bot || user.id === 'USLACKBOT',
    isDeactivated: user.deleted,
    isGuest: user.is_restricted || user.is_ultra_restricted,
    isExternal: user.is_stranger || !(isLocal || isSibling),
  };
}

/** Someone Slack will not describe to this app is not one of its workspace's people. */
export const strangerProfile = (id: string): Profile => ({
  id,
  name: id,
  isAdmin: false,
  isBot: false,
  isDeactivated: false,
  isGuest: false,
  isExternal: true,
});
