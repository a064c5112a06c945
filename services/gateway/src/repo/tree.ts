import { Refusal, shortSha } from '#contracts';
import { clip } from '#platform';
import { git, startGit } from '../git/run-git.js';

const MAX_LINKS = 20;
const MAX_LINK_BYTES = 4096;

const KINDS = { '040000': 'folder', '120000': 'link', '160000': 'submodule' } as const;

export interface Entry {
  /** From the repo's root, through no link. */
  path: string;
  name: string;
  kind: 'file' | (typeof KINDS)[keyof typeof KINDS];
  id: string;
  bytes: number;
}

export const quoted = (path: string): string => JSON.stringify(clip(path, 300));

const partsOf = (path: string): string[] => path.split('/').filter((part) => part && part !== '.');

/** One commit's files, read from git's objects. Paths are walked here, so git is only ever given an object's id. */
export class Tree {
  private readonly listings = new Map<string, Entry[]>();

  constructor(
    readonly dir: string,
    readonly sha: string,
  ) {}

  async list({ id, path }: Entry): Promise<Entry[]> {
    const known = this.listings.get(path);
    if (known) return known;
    const rows = (await git(this.dir, ['ls-tree', '-z', '--long', id])).split('\0').filter(Boolean);
    const entries = rows.map((row): Entry => {
      const tab = row.indexOf('\t');
      const [mode = '', , object = '', size] = row.slice(0, tab).split(/ +/);
      const name = row.slice(tab + 1);
      const kind = mode in KINDS ? KINDS[mode as keyof typeof KINDS] : 'file';
      return { path: path ? `${path}/${name}` : name, name, kind, id: object, bytes: Number(size) || 0 };
    });
    this.listings.set(path, entries);
    return entries;
  }

  /** The start of a file. */
  async read({ id, bytes }: Entry, maxBytes: number): Promise<Buffer> {
    const wanted = Math.min(bytes, maxBytes);
    if (!wanted) return Buffer.alloc(0);
    const { child, ended } = startGit(this.dir, ['cat-file', 'blob', id]);
    const over = ended.catch(() => undefined);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) >= wanted) break;
    }
    child.kill();
    const result = await over;
    if (size < wanted) throw new Error(`git cat-file failed: ${result?.stderr}`);
    return Buffer.concat(chunks, wanted);
  }

  /** Refused for whatever leads out of the repo, and with `asWritten` for any link. */
  async find(path: string, { asWritten = false } = {}): Promise<Entry> {
    const refusal = (code: string, why: string): Refusal => new Refusal(code, `${quoted(path)} ${why}.`);
    const outside = refusal('outside-repo', 'leads outside the repo. Give a path from its root');
    if (path.startsWith('/')) throw outside;
    const above: Entry[] = [];
    let here: Entry = { path: '', name: '', kind: 'folder', id: this.sha, bytes: 0 };
    let links = 0;
    const ahead = partsOf(path);
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      if (here.kind === 'submodule') throw refusal('submodule', 'is in a submodule, whose files are in another repo');
      if (name === '..') {
        const parent = above.pop();
        if (!parent) throw outside;
        here = parent;
        continue;
      }
      const entries: Entry[] = here.kind === 'folder' ? await this.list(here) : [];
      const next = entries.find((entry) => entry.name === name);
      if (!next) throw refusal('unknown-path', `is not in the repo at ${shortSha(this.sha)}`);
      if (next.kind !== 'link') {
        above.push(here);
        here = next;
        continue;
      }
      if (asWritten) throw refusal('linked-path', 'goes through a symlink. Use the real path');
      if (++links > MAX_LINKS) throw refusal('link-loop', 'goes through too many symlinks');
      const target = (await this.read(next, MAX_LINK_BYTES)).toString();
      if (target.startsWith('/')) throw outside;
      ahead.unshift(...partsOf(target));
    }
    return here;
  }
}
