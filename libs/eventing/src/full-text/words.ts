// PostgreSQL's parser folds case only as far as the database's locale does, keeps paths and host names whole, and
// finds no words in Chinese or Thai. So words are cut and folded here, the same way for a text and for a query.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const RUNS = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
const HUMPS = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;

const MAX_WORD = 64;
const MAX_TERMS = 16;
const MAX_REPEATS = 5;
// A tsvector may take a mebibyte, and each word is stored twice, with its positions.
const MAX_INDEXED_BYTES = 150_000;

export const fold = (word: string): string =>
  word
    .slice(0, MAX_WORD)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036F]|[^\p{L}\p{N}\p{M}]/gu, '')
    .replaceAll('ß', 'ss')
    .replaceAll('ς', 'σ')
    .normalize('NFC');

export interface Word {
  start: number;
  end: number;
  /** What it is found by. `parseHTML` is found whole, and by `html`. */
  forms: string[];
}

/** Scripts that have no spaces are indexed as overlapping pairs of characters. */
function* pairsIn(run: string, start: number): Generator<Word> {
  const characters = [...run];
  for (const [index, character] of characters.entries()) {
    const pair = character + (characters[index + 1] ?? '');
    yield { start, end: start + pair.length, forms: [fold(pair)] };
    start += character.length;
  }
}

export function* wordsIn(text: string): Generator<Word> {
  for (const { 0: run, 1: unspaced, index: start } of text.matchAll(RUNS)) {
    if (unspaced) yield* pairsIn(run, start);
    else yield { start, end: start + run.length, forms: [...new Set([run, ...run.split(HUMPS)].map(fold))] };
  }
}

/** What PostgreSQL is given to index. */
export function indexedWords(text: string): string {
  const counts = new Map<string, number>();
  const kept: string[] = [];
  let bytes = 0;
  for (const { forms } of wordsIn(text)) {
    for (const form of forms) {
      const count = (counts.get(form) ?? 0) + 1;
      counts.set(form, count);
      if (!form || count > MAX_REPEATS) continue;
      if ((bytes += Buffer.byteLength(form) + 1) > MAX_INDEXED_BYTES) return kept.join(' ');
      kept.push(form);
    }
  }
  return kept.join(' ');
}

/** Only letters and digits are left, so a query has no syntax to abuse. */
export function termsOf(query: string): string[] {
  const words = [...wordsIn(query)].filter(({ end }, index, all) => end !== all[index - 1]?.end);
  return [...new Set(words.map(({ forms: [whole = ''] }) => whole))].filter(Boolean).slice(0, MAX_TERMS);
}
