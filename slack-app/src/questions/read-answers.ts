import type { AskedQuestion, GivenAnswer, GivenAnswers } from '#contracts';
import { isNumbered, valueAt } from './choices.js';
import { numberIn } from './number.js';

type Reading = Omit<GivenAnswer, 'question'>;

const YES = ['yes', 'y', 'yeah', 'yep', 'true'];
const NO = ['no', 'n', 'nope', 'false'];

const ownWords = (answer: string): Reading => ({ answer, ownWords: true });
const bare = (text: string): string => text.trim().toLowerCase().replace(/[.!]$/, '');

function readNumber(typed: string): Reading {
  const answer = numberIn(typed);
  if (answer === undefined) return ownWords(typed);
  return String(answer) === typed ? { answer } : { answer, typed };
}

function optionNamed(typed: string, { options }: AskedQuestion, numbered: boolean): string | undefined {
  if (options.includes(typed)) return typed;
  const alike = options.filter((option) => bare(option) === bare(typed));
  if (alike.length === 1) return alike[0];
  return numbered && /^\d+$/.test(bare(typed)) ? options[Number(bare(typed)) - 1] : undefined;
}

function readWords(typed: string, question: AskedQuestion, all: AskedQuestion[]): Reading {
  const named = (words: string): string | undefined => optionNamed(words.trim(), question, isNumbered(question, all));
  switch (question.type) {
    case 'text':
      return { answer: typed };
    case 'number':
      return readNumber(typed);
    case 'yes_no':
      return [...YES, ...NO].includes(bare(typed)) ? { answer: YES.includes(bare(typed)) } : ownWords(typed);
    case 'one': {
      const answer = named(typed);
      return answer ? { answer } : ownWords(typed);
    }
    case 'many': {
      const picks = (named(typed) ? [typed] : typed.split(/, ?and |[,;\n]| and /)).map(named);
      return picks.every(Boolean) ? { answer: question.options.filter((one) => picks.includes(one)) } : ownWords(typed);
    }
  }
}

/** By question, when every line of the text starts with the number of a different one, as in "Q2: yes". */
function divide(text: string, count: number): Map<number, string> | undefined {
  const lines = text.split('\n').filter((line) => line.trim());
  const parts = new Map<number, string>();
  for (const line of lines) {
    const [, number, words] = /^q?(\d+)[.):]\s+(.+)$/i.exec(line.trim()) ?? [];
    if (words && Number(number) >= 1 && Number(number) <= count) parts.set(Number(number) - 1, words);
  }
  return parts.size === lines.length ? parts : undefined;
}

/** A reply in the thread. Whatever does not clearly name an option, a number, yes or no stays as it was written. */
export function typedAnswers(questions: AskedQuestion[], text: string): GivenAnswers {
  const parts = questions.length === 1 ? new Map([[0, text]]) : divide(text, questions.length);
  if (!parts) return { message: text };
  const answers = questions.map((asked, index) => {
    const words = parts.get(index);
    return { question: asked.question, ...(words ? readWords(words, asked, questions) : { answer: null }) };
  });
  return { answers };
}

/** The modal's block ids for one question. Long lists of checkboxes take several blocks. */
export const fieldsOf = (index: number): Record<'pick' | 'words' | 'comment', string> => ({
  pick: `q${index + 1}-pick`,
  words: `q${index + 1}-words`,
  comment: `q${index + 1}-comment`,
});

function readFields(question: AskedQuestion, picks: number[], words?: string): Reading {
  if (question.type === 'many' && picks.length) {
    return { answer: question.options.filter((_option, index) => picks.includes(index)), other: words };
  }
  // A radio button cannot be cleared, so words that were written win over it.
  if (!words) return { answer: valueAt(question, picks[0] ?? -1) ?? null };
  if (question.type === 'text') return { answer: words };
  return question.type === 'number' ? readNumber(words) : ownWords(words);
}

export function formAnswers(questions: AskedQuestion[], values: Record<string, string | undefined>): GivenAnswer[] {
  return questions.map((asked, index) => {
    const { pick, words, comment } = fieldsOf(index);
    const picks = Object.entries(values).flatMap(([id, value]) =>
      id.startsWith(pick) && value ? value.split(',') : [],
    );
    return {
      question: asked.question,
      ...readFields(asked, picks.map(Number), values[words]),
      comment: values[comment],
    };
  });
}
