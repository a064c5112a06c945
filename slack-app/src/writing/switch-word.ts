import type { Wording } from '../inbox/wording.js';

/** The word, when it is all that a message to the app says. In a channel the message must mention the app. */
export function switchWordIn(
  { text, attachments }: Wording,
  { direct, appUser }: { direct: boolean; appUser: string },
): 'pause' | 'resume' | undefined {
  const rest = text.replace(/<@([^<>|]+)(?:\|[^<>]*)?>/g, (mention, user) => (user === appUser ? ' ' : mention));
  if (attachments.length || (!direct && rest === text)) return undefined;
  const word = /^[\s\p{P}`~]*(pause|resume)[\s\p{P}`~]*$/iu.exec(rest)?.[1];
  if (!word) return undefined;
  return word.toLowerCase() === 'pause' ? 'pause' : 'resume';
}
