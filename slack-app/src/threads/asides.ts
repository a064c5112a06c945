import { mentionsIn } from '../inbox/wording.js';
import type { Listed } from './history.js';

type Said = Pick<Listed, 'user' | 'bot_id' | 'text'>;

export interface Aside {
  /** Whom the owner is talking to. */
  partner: string;
  /** This is the owner's first answer to them. */
  begins: boolean;
}

/**
 * Whether the owner's next reply, which names nobody, goes to another person: one who has called on the owner, asked a
 * question, or answered the owner's call. A mere remark starts no aside, since "do that" may follow it. Anything that
 * the app says or is told ends one.
 */
export function asideAfter(before: Said[], owner: string, app: { user_id: string; bot_id: string }): Aside | undefined {
  let aside: Aside | undefined;
  let called: string[] = [];
  for (const { user, bot_id, text } of before) {
    const mentions = mentionsIn(text);
    if (bot_id === app.bot_id || mentions.includes(app.user_id)) [aside, called] = [undefined, []];
    else if (bot_id || !user) continue;
    else if (user === owner) {
      called = [...called, ...mentions];
      if (aside && !mentions.length) aside = { ...aside, begins: false };
    } else if (mentions.includes(owner) || called.includes(user) || (!mentions.length && /\?\s*$/.test(text))) {
      aside = { partner: user, begins: aside?.begins ?? true };
    }
  }
  return aside;
}
