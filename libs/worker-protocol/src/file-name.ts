/** File systems take 255 bytes, and a duplicate needs room for its number. */
const MAX_STEM_BYTES = 150;

function cut(text: string, maxBytes: number): string {
  let kept = '';
  for (const character of text) {
    if (Buffer.byteLength(kept + character) > maxBytes) break;
    kept += character;
  }
  return kept;
}

/** One path segment that is plain to a shell, is no option or hidden file, and reads as it is. Any script's letters stay. */
export function safeFileName(name: string, taken: string[] = []): string {
  const plain = name.normalize('NFC').replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_');
  const [, start = '', extension = ''] = /^(.*?)((?:\.tar)?\.[a-z\d]{1,10})?$/i.exec(plain) ?? [];
  const stem = cut(start.replace(/^[._\p{M}-]+/u, ''), MAX_STEM_BYTES) || 'file';
  const isTaken = (candidate: string): boolean => taken.some((one) => one.toLowerCase() === candidate.toLowerCase());
  let candidate = stem + extension;
  for (let copy = 2; isTaken(candidate); copy++) candidate = `${stem}-${copy}${extension}`;
  return candidate;
}
