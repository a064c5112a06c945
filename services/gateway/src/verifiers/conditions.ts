import type { Task } from '#contracts';

const MAX_CONDITIONS = 20;
const BULLET = /^\s*(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?/;

const sentences = new Intl.Segmenter('en', { granularity: 'sentence' });

/** A list's items, and the sentences of whatever else there is. */
function partsOf(acceptance: string): string[] {
  const blocks: { isItem: boolean; text: string }[] = [];
  for (const line of acceptance.split(/\r?\n/).filter((one) => one.trim())) {
    const last = blocks.at(-1);
    const isItem = BULLET.test(line);
    if (last && !isItem && /^\s|^\p{Ll}/u.test(line)) last.text += ` ${line.trim()}`;
    else blocks.push({ isItem, text: line.replace(BULLET, '').trim() });
  }
  return blocks.flatMap(({ isItem, text }) =>
    isItem ? [text] : [...sentences.segment(text)].map(({ segment }) => segment.trim()),
  );
}

/** What a verifier must answer, one by one. No word of the acceptance is left out. */
export function conditionsOf({ title, acceptance = '' }: Pick<Task, 'title' | 'acceptance'>): string[] {
  const conditions: string[] = [];
  for (const part of partsOf(acceptance).filter(Boolean)) {
    const joins = conditions.at(-1)?.endsWith(':') || conditions.length === MAX_CONDITIONS;
    conditions.push(joins ? `${conditions.pop()} ${part}` : part);
  }
  return conditions.length ? conditions : [`The pull request does what the task asks: ${title}`];
}
