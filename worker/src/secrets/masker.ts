import { formsOf } from '#worker-protocol';

const MASK = '***';
/** This much of a value, where a text was cut, is hidden as the whole would be. */
const MIN_FRAGMENT = 8;
const CUT_FOLLOWS = /^(?:$|[\r\n…]|\.\.\.)/;
const CUT_PRECEDES = /(?:^|[\r\n…]|\.\.\.)$/;

/** One byte for each unit of a text, set where it is hidden. */
type Marks = Uint8Array;

function* placesOf(part: string, text: string, from = 0): Generator<number> {
  for (let at = text.indexOf(part, from); at >= 0; at = text.indexOf(part, at + 1)) yield at;
}

function marksOf(text: string, forms: string[]): Marks {
  const marks = new Uint8Array(text.length);
  for (const form of forms) for (const at of placesOf(form, text)) marks.fill(1, at, at + form.length);
  return marks;
}

/** The runtime clips long output before the worker sees it, and may do so in the middle of a value. */
function markFragments(text: string, form: string, marks: Marks): void {
  if (form.length <= MIN_FRAGMENT) return;
  for (const start of placesOf(form.slice(0, MIN_FRAGMENT), text)) {
    let end = start;
    while (end < text.length && text[end] === form[end - start]) end++;
    if (CUT_FOLLOWS.test(text.slice(end, end + 3))) marks.fill(1, start, end);
  }
  for (const at of placesOf(form.slice(-MIN_FRAGMENT), text)) {
    const end = at + MIN_FRAGMENT;
    let start = end;
    while (start > 0 && text[start - 1] === form[form.length - 1 - (end - start)]) start--;
    if (CUT_PRECEDES.test(text.slice(Math.max(0, start - 3), start))) marks.fill(1, start, end);
  }
}

/** Where the end of the text could be the beginning of a form. */
function undecidedFrom(text: string, forms: string[]): number {
  let first = text.length;
  for (const form of forms) {
    for (const at of placesOf(form.charAt(0), text, text.length - form.length + 1)) {
      if (at >= first) break;
      if (form.startsWith(text.slice(at))) first = at;
    }
  }
  return first;
}

/** Each hidden stretch becomes one mask. `followsMask`: what came before this text ended in one. */
function render(text: string, marks: Marks, followsMask = false): string {
  let shown = '';
  for (let at = 0; at < text.length;) {
    const next = marks.indexOf(marks[at] ? 0 : 1, at);
    const end = next < 0 ? text.length : next;
    shown += !marks[at] ? text.slice(at, end) : at === 0 && followsMask ? '' : MASK;
    at = end;
  }
  return shown;
}

/** Masks a text that comes in pieces. Its last characters wait until they cannot begin a secret. */
export class MaskedStream {
  private marks: Marks = new Uint8Array();
  private followsMask = false;
  /** How much of what waits is not this stream's to give out. */
  private foreign: number;

  constructor(
    private readonly forms: string[],
    private waiting: string,
  ) {
    this.foreign = waiting.length;
  }

  push(piece: string): string {
    const text = this.waiting + piece;
    const marks = marksOf(text, this.forms);
    this.marks.forEach((mark, at) => (marks[at] ||= mark));
    [this.waiting, this.marks] = [text, marks];
    return this.release(undecidedFrom(text, this.forms));
  }

  end(): string {
    if (this.waiting.length >= MIN_FRAGMENT) this.marks.fill(1);
    return this.release(this.waiting.length);
  }

  private release(count: number): string {
    const own = this.marks.subarray(this.foreign, count);
    const shown = render(this.waiting.slice(this.foreign, count), own, this.followsMask);
    if (own.length) this.followsMask = own.at(-1) === 1;
    [this.waiting, this.marks] = [this.waiting.slice(count), this.marks.subarray(count)];
    this.foreign = Math.max(0, this.foreign - count);
    return shown;
  }
}

/** Hides values in text. `before` is earlier text, in which a value may have begun. */
export class Masker {
  private readonly forms: string[];

  constructor(values: string[] = []) {
    this.forms = [...new Set(values.flatMap(formsOf))];
  }

  mask(text: string, before = ''): string {
    const marks = marksOf(before + text, this.forms).subarray(before.length);
    for (const form of this.forms) markFragments(text, form, marks);
    return render(text, marks);
  }

  stream(before = ''): MaskedStream {
    return new MaskedStream(this.forms, before);
  }

  /** All of this text that matters as the `before` of another. */
  openEndOf(text: string): string {
    return text.slice(undecidedFrom(text, this.forms));
  }
}
