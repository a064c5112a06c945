import type { CommandWords } from '../commands/typed-command.js';

const STRAY = String.raw`[\s\p{P}\p{Cf}\x60~]`;

/** A bare number is not enough, since "why 3?" may be a question for an agent. So is any longer sentence. */
const TASK = new RegExp(
  String.raw`^(?=.{1,200}$)${STRAY}*?(?:task\s*#?|(?:task\s+)?(?:([a-z\d][\w./-]*)#|#))\s?(\d{1,9})${STRAY}*$`,
  'isu',
);

export const WHY_WORDS: CommandWords = {
  word: 'why',
  takesLinks: true,
  argument: { usage: '[PROJECT]#N', pattern: TASK, required: true, unparted: true },
};

export function taskNamedIn(argument: string): { project?: string; number: number } {
  const [, project, number] = TASK.exec(argument) ?? [];
  return { project, number: Number(number) };
}
