const row = (name: string, length: number): string[] =>
  Array.from({ length }, (_, index) => `<${name}${String(index + 1).padStart(2, '0')}>`);
const KEYS = [...row('AD', 12), ...row('AC', 11), ...row('AB', 10)];
const CHUNK = 100;

/** The characters that a US keyboard lacks, each once. */
export const foreignIn = (text: string): string[] => [...new Set(text.match(/[^\0-\x7f]/gu))];

/** Parts of at most 100 characters, each of which fits on one keyboard. */
export function chunksOf(text: string): string[] {
  const chunks: string[] = [];
  let chunk = '';
  for (const character of text) {
    if ([...chunk].length === CHUNK || foreignIn(chunk + character).length > KEYS.length) {
      chunks.push(chunk);
      chunk = '';
    }
    chunk += character;
  }
  return [...chunks, chunk];
}

/**
 * A US keyboard with these characters as its second layout. Left to itself, xdotool borrows one key for an instant for
 * each, and a busy program then reads the wrong character.
 */
export function keymapWith(characters: string[]): string {
  const keys = characters.map((character, index) => {
    const symbol = `U${character.codePointAt(0)?.toString(16).padStart(4, '0')}`;
    return `key ${KEYS[index]} { type[Group2] = "ONE_LEVEL", symbols[Group2] = [ ${symbol} ] };`;
  });
  return `xkb_keymap {
    xkb_keycodes { include "evdev+aliases(qwerty)" };
    xkb_types { include "complete" };
    xkb_compat { include "complete" };
    xkb_symbols { include "pc+us+inet(evdev)" ${keys.join(' ')} };
  };`;
}
