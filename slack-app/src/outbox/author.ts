import type { Destination } from '#contracts';

export type Voice = Pick<Destination, 'speaker' | 'face'>;
type Author = { username?: string } & (
  { icon_emoji?: string; icon_url?: never } | { icon_url?: string; icon_emoji?: never }
);

/** The arguments that put a name and a face on a post, a stream or an agent status. */
export function authorOf({ speaker: username, face }: Voice): Author {
  return face?.startsWith(':') ? { username, icon_emoji: face } : { username, icon_url: face };
}
