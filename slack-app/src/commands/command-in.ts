import { plainTextOf, type Wording } from '../inbox/wording.js';
import type { CommandWords } from './typed-command.js';

const STRAY = String.raw`\s\p{P}\p{Cf}\x60~`;
const ONLY_STRAY = new RegExp(`^[${STRAY}]*$`, 'u');
const FIRST_WORD = new RegExp(`^[${STRAY}]*(\\p{L}+)(.*)$`, 'su');
/** Something must part the word from its argument, or "search-box is broken" would be a search. */
const ARGUMENT = /^[*_`~:,]*\s+(.*)$/su;
const TRAILING = '*_`~.,!? \n';

function withoutFormatting(argument: string): string {
  let end = argument.length;
  while (end && TRAILING.includes(argument.charAt(end - 1))) end--;
  return argument.slice(0, end).replace(/^[*_`~]+/, '');
}

/** The command that a message is, if it is nothing else. */
export function commandIn<Command extends CommandWords>(
  commands: Command[],
  { text, attachments }: Pick<Wording, 'text' | 'attachments'>,
  { direct, appUser }: { direct: boolean; appUser: string },
): { command: Command; argument: string } | undefined {
  const wire = text.replace(/<@([^<>|]+)(?:\|[^<>]*)?>/g, (mention, user) => (user === appUser ? ' ' : mention));
  const [, word = '', rest = ''] = FIRST_WORD.exec(wire) ?? [];
  const command = commands.find(
    (one) => one.word === word.toLowerCase() || (one.plural && `${one.word}s` === word.toLowerCase()),
  );
  if (!command || (command.needsMention && !direct && wire === text)) return undefined;
  if (attachments.length && !(command.takesLinks && /<https?:/.test(rest))) return undefined;
  if (ONLY_STRAY.test(rest)) return command.argument?.required ? undefined : { command, argument: '' };
  const typed = command.argument?.unparted ? rest : ARGUMENT.exec(rest)?.[1];
  const argument = typed && withoutFormatting(plainTextOf({ text: typed, attachments: [] }, appUser));
  return argument && command.argument?.pattern.test(argument) ? { command, argument } : undefined;
}
