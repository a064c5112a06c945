/** X keysyms, by the names that browsers give the keys. */
export const KEYS = {
  Backspace: 0xff08,
  Tab: 0xff09,
  Enter: 0xff0d,
  Escape: 0xff1b,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  Insert: 0xff63,
  Shift: 0xffe1,
  Control: 0xffe3,
};

function keysymOf(character: string): number {
  if (character === '\n') return KEYS.Enter;
  if (character === '\t') return KEYS.Tab;
  const code = character.codePointAt(0) ?? 0;
  return code < 0x100 ? code : 0x01000000 + code;
}

/** A phone's keyboard names no keys: it edits a field, and may rewrite a word. These keys make the same edit. */
export function keysBetween(before: string, after: string): number[] {
  const [old, now] = [[...before], [...after]];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  return [...old.slice(same).map(() => KEYS.Backspace), ...now.slice(same).map(keysymOf)];
}
