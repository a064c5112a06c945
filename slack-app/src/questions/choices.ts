import type { AskedQuestion } from '#contracts';

/** With the two buttons beside them, they fit in one block. */
export const MAX_TAPS = 20;
/** Slack cuts a longer label off a button. */
const BUTTON_SHOWS = 30;

export const labelsOf = ({ type, options }: AskedQuestion): string[] => (type === 'yes_no' ? ['Yes', 'No'] : options);

export const valueAt = ({ type, options }: AskedQuestion, index: number): string | boolean | undefined =>
  (type === 'yes_no' ? [true, false] : options)[index];

/** The question, when the card asks for nothing but a single choice. */
export function oneTap([first, ...others]: AskedQuestion[]): AskedQuestion | undefined {
  const isChoice = first?.type === 'one' || first?.type === 'yes_no';
  return isChoice && !others.length && first.options.length <= MAX_TAPS ? first : undefined;
}

/** Whether the card lists the options, because no button shows each of them whole. */
export const isListed = (question: AskedQuestion, all: AskedQuestion[]): boolean =>
  !oneTap(all) || question.options.some((option) => option.length > BUTTON_SHOWS);

/** Among options that hold numbers themselves, "2" could mean two things, so they get none. */
export const isNumbered = (question: AskedQuestion, all: AskedQuestion[]): boolean =>
  isListed(question, all) && !question.options.some((option) => /\d/.test(option));
