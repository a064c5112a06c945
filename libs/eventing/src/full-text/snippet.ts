import type { Snippet } from '#contracts';
import { wordsIn, type Word } from './words.js';

const LENGTH = 220;
const LEAD = 60;
const MAX_PLACES = 200;

/** A term matches the words that begin with it, and those with its English stem. */
const rootOf = (term: string): string => /^(.{3,}?)(?:ies|ied|ing|ed|es|[esy])$/.exec(term)?.[1] ?? term;

type Place = Word & { root: string };

function placesOf(terms: string[], text: string): Place[] {
  const roots = terms.map(rootOf);
  const places: Place[] = [];
  for (const word of wordsIn(text)) {
    const root = roots.find((one) => word.forms.some((form) => form.startsWith(one)));
    if (root && places.push({ ...word, root }) === MAX_PLACES) break;
  }
  return places;
}

/** The stretch of a text that holds the most of these terms. */
export function snippetOf(whole: string, terms: string[]): Snippet {
  const text = whole.replace(/\s+/g, ' ').trim();
  const places = placesOf(terms, text);
  const variety = ({ start }: Place): number =>
    new Set(places.filter((one) => one.start >= start && one.end <= start + LENGTH - LEAD).map(({ root }) => root))
      .size;
  const best = places.toSorted((a, b) => variety(b) - variety(a))[0]?.start ?? 0;
  const onCharacter = (index: number): number => (/[\uDC00-\uDFFF]/.test(text[index] ?? '') ? index - 1 : index);
  const lead = best > LEAD ? onCharacter(best - LEAD) : 0;
  const from = lead && lead + text.slice(lead, best).indexOf(' ') + 1;
  const to = onCharacter(Math.min(text.length, from + LENGTH));

  const pieces: Snippet = [];
  const add = (piece: string, matched: boolean): void => {
    const last = pieces.at(-1);
    if (last?.matched === matched) last.text += piece;
    else if (piece) pieces.push({ text: piece, matched });
  };
  let at = from;
  if (from) add('…', false);
  for (const { start, end } of places.filter((place) => place.start >= from && place.start < to)) {
    if (start > at) add(text.slice(at, start), false);
    add(text.slice(Math.max(at, start), Math.min(end, to)), true);
    at = Math.min(end, to);
  }
  add(text.slice(at, to) + (to < text.length ? '…' : ''), false);
  return pieces;
}
