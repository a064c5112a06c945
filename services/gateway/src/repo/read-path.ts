import { fenceUntrusted, Refusal } from '#contracts';
import { clip } from '#platform';
import { quoted, type Entry, type Tree } from './tree.js';

export const PAGE_LINES = 500;
/** Keeps one answer from filling the model's context. */
export const MAX_ANSWER_CHARS = 60_000;
const MAX_FILE_BYTES = 1024 * 1024;
export const MAX_LINE_CHARS = 2000;

const MARKS: Record<Entry['kind'], string> = { file: '', folder: '/', link: ' (symlink)', submodule: ' (submodule)' };

/** Nothing for a binary file. A byte-order mark says which encoding it has. */
export function textOf(bytes: Buffer): string | undefined {
  const mark = bytes.subarray(0, 2).toString('hex');
  if (mark === 'fffe' || mark === 'feff')
    return new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-16be').decode(bytes);
  return bytes.subarray(0, 8000).includes(0) ? undefined : new TextDecoder().decode(bytes);
}

export function pageOf(source: string, lines: string[], from: number): string {
  if (from > lines.length) throw new Refusal('past-the-end', `It has only ${lines.length} lines to read.`);
  let room = MAX_ANSWER_CHARS;
  const shown = lines.slice(from - 1, from - 1 + PAGE_LINES).filter((line) => (room -= line.length + 1) >= 0);
  const last = from - 1 + shown.length;
  const more = last < lines.length ? `\nThat was up to line ${last} of ${lines.length}. Go on from ${last + 1}.` : '';
  return fenceUntrusted(source, shown.join('\n')) + more;
}

/** A page of a file's numbered lines, or of a folder's entries. */
export async function readPath(tree: Tree, path: string, from: number): Promise<string> {
  const entry = await tree.find(path);
  const source = entry.path || '.';
  if (entry.kind === 'submodule') throw new Refusal('submodule', `${quoted(path)} is a submodule: another repo.`);
  if (entry.kind === 'folder') {
    const names = (await tree.list(entry)).map(({ name, kind }) => clip(name, MAX_LINE_CHARS) + MARKS[kind]);
    return names.length ? pageOf(source, names, from) : 'The folder is empty.';
  }
  const text = textOf(await tree.read(entry, MAX_FILE_BYTES));
  if (text === undefined) throw new Refusal('binary', `${quoted(path)} is a binary file of ${entry.bytes} bytes.`);
  if (!text) return 'The file is empty.';
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  const numbered = lines.map((line, index) => `${index + 1}: ${clip(line, MAX_LINE_CHARS)}`);
  const cut = entry.bytes > MAX_FILE_BYTES ? `\nOnly the first 1 MB of its ${entry.bytes} bytes can be read.` : '';
  return pageOf(source, numbered, from) + cut;
}
