import type { Outsiders } from '#platform';

export interface Profile {
  id: string;
  name: string;
  timeZone?: string;
  /** An admin or owner of this Slack workspace, never of another. */
  isAdmin: boolean;
  isBot: boolean;
  isDeactivated: boolean;
  isGuest: boolean;
  /** From outside this workspace and, on Enterprise Grid, its siblings. */
  isExternal: boolean;
}

export type Exclusion = 'deactivated' | 'bot' | Outsiders;

/** Why someone may not use the app, if they may not. `allowed` is what the operator has opened it to. */
export function exclusionOf(profile: Profile, allowed: Outsiders[]): Exclusion | undefined {
  if (profile.isDeactivated) return 'deactivated';
  if (profile.isBot) return 'bot';
  if (profile.isExternal && !allowed.includes('other-organisations')) return 'other-organisations';
  return profile.isGuest && !allowed.includes('guests') ? 'guests' : undefined;
}

const ASK = 'Whoever runs Adjutant can change that.';

export const EXPLANATIONS: Record<Exclusion, string> = {
  deactivated: 'This Slack account is deactivated, so I cannot work for it.',
  bot: 'I work only for people, and this Slack account is a bot.',
  guests: `I work only for full members of this Slack workspace, and your account is a guest. ${ASK}`,
  'other-organisations': `I work only for members of this Slack workspace, and your account is from another organisation. ${ASK}`,
  'shared-channels': `I do not work in channels that are shared with another organisation, or about to be. Message me directly instead. ${ASK}`,
};
