import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Account } from '../accounts.js';
import { runGit, type GitOptions } from './run.js';

export interface Commit {
  sha: string;
  subject: string;
  author: string;
}

interface Signature {
  name?: string;
  email?: string;
  date?: string;
}

export interface CommitDetails {
  sha: string;
  tree?: string;
  parents: string[];
  message?: string;
  author: Signature;
  committer: Signature;
}

export interface TreeEntry {
  type: string;
  sha: string;
  size: number;
  path: string;
}

export interface FileChange {
  path: string;
  status: 'added' | 'removed' | 'modified';
  sha: string;
  added: number;
  removed: number;
  patch?: string;
}

/** A fork is a folder of refs in the repo it was forked from, hidden from git's clients. */
export const branchPrefix = (fork?: string): string => (fork ? `refs/forks/${fork}/` : 'refs/heads/');

interface NewCommit {
  branch: string;
  fork?: string;
  parent?: string;
  /** The second parent. */
  merges?: string;
  message: string;
  author: Account;
}

export class BareRepository {
  constructor(readonly path: string) {}

  async create(): Promise<void> {
    await runGit(['init', '--bare', '--template=', '--initial-branch=main', this.path]);
  }

  /** Replaces all branches and tags with those of a local repository, and gives its default branch. */
  async replaceWith(source: string): Promise<string> {
    const head = await this.text(['ls-remote', '--symref', source, 'HEAD']);
    if (!head) throw new Error('it has no commits');
    const branch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(head)?.[1] ?? 'main';
    const fetch = ['fetch', '--update-shallow', '--prune', source];
    await this.text([...fetch, '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*']);
    // A detached HEAD is on no branch, so the first fetch missed it.
    await this.text([...fetch, `+HEAD:refs/heads/${branch}`]);
    await this.text(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
    return branch;
  }

  /** The refs under a prefix such as `refs/heads/`, by the rest of their name. */
  async refs(prefix: string): Promise<Map<string, string>> {
    const lines = await this.lines(['for-each-ref', '--format=%(refname) %(objectname)', prefix]);
    return new Map(lines.map((line) => line.slice(prefix.length).split(' ') as [string, string]));
  }

  branches(fork?: string): Promise<Map<string, string>> {
    return this.refs(branchPrefix(fork));
  }

  commitAt(ref: string): Promise<string | undefined> {
    return this.text(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]).catch(() => undefined);
  }

  mergeBase(one: string, other: string): Promise<string | undefined> {
    return this.text(['merge-base', one, other]).catch(() => undefined);
  }

  async commitsBetween(base: string, head: string): Promise<Commit[]> {
    const lines = await this.lines(['log', '--reverse', '--format=%H%x00%an%x00%s', `${base}..${head}`]);
    return lines
      .map((line) => line.split('\0'))
      .map(([sha = '', author = '', subject = '']) => ({ sha, subject, author }));
  }

  async details(sha: string): Promise<CommitDetails> {
    const format = ['%T', '%P', '%B', '%an', '%ae', '%aI', '%cn', '%ce', '%cI'].join('%x00');
    const [tree, parents, message, ...people] = (await this.text(['log', '-1', `--format=${format}`, sha])).split('\0');
    const signature = ([name, email, date]: string[]): Signature => ({ name, email, date });
    const [author, committer] = [signature(people), signature(people.slice(3))];
    return { sha, tree, parents: parents ? parents.split(' ') : [], message: message?.trim(), author, committer };
  }

  /** Each file that `head` changes. A binary file has no lines. */
  async changes(base: string, head: string): Promise<FileChange[]> {
    const from = (await this.mergeBase(base, head)) ?? base;
    const listing = await this.text(['diff', '--raw', '--numstat', '--no-renames', '--no-abbrev', '-z', from, head]);
    const counts = [...listing.matchAll(/(?<=\0)([\d-]+)\t([\d-]+)\t[^\0]+/g)];
    return [...listing.matchAll(/:\d+ \d+ (\w+) (\w+) (\w)\0([^\0]+)/g)].map(
      ([, was = '', is = '', kind, path = ''], index) => ({
        path,
        status: kind === 'A' ? 'added' : kind === 'D' ? 'removed' : 'modified',
        sha: kind === 'D' ? was : is,
        added: Number(counts[index]?.[1]) || 0,
        removed: Number(counts[index]?.[2]) || 0,
      }),
    );
  }

  /** The hunks that lead from one commit to the other in one file. */
  async patch(from: string, to: string, path: string, context = 3): Promise<string> {
    const diff = (await this.run(['--literal-pathspecs', 'diff', `-U${context}`, from, to, '--', path])).toString();
    return /^@@[^]*/m.exec(diff)?.[0].replace(/\n$/, '') ?? '';
  }

  /** The tree that merging gives, or the files that conflict. `merge-tree` would need git 2.38. */
  async tryMerge(base: string, head: string): Promise<{ tree?: string; conflicts: string[] }> {
    const common = await this.mergeBase(base, head);
    if (!common) return { conflicts: [] };
    if (common === base) return { tree: await this.text(['rev-parse', `${head}^{tree}`]), conflicts: [] };
    const scratch = await mkdtemp(join(this.path, 'merge-'));
    const env = { GIT_INDEX_FILE: `${scratch}.index` };
    const there = (...args: string[]): Promise<string> => this.text(['-C', scratch, '--work-tree=.', ...args], { env });
    try {
      await there('read-tree', '--reset', '-u', base);
      const failure = await there('merge-recursive', common, '--', base, head).then(
        () => undefined,
        (error: Error) => error,
      );
      if (!failure) return { tree: await there('write-tree'), conflicts: [] };
      const conflicts = [...(await there('ls-files', '-uz')).matchAll(/\t([^\0]+)/g)].map(([, path = '']) => path);
      if (conflicts.length === 0) throw failure;
      return { conflicts: [...new Set(conflicts)] };
    } finally {
      await Promise.all([scratch, env.GIT_INDEX_FILE].map((path) => rm(path, { recursive: true, force: true })));
    }
  }

  commitTree(tree: string, commit: NewCommit): Promise<string> {
    return this.commit(commit, (env) => this.text(['read-tree', tree], { env }));
  }

  async setRef(ref: string, sha: string): Promise<void> {
    await this.text(['update-ref', ref, sha]);
  }

  async deleteRef(ref: string): Promise<void> {
    await this.text(['update-ref', '-d', ref]);
  }

  async diff(base: string, head: string): Promise<string> {
    const from = (await this.mergeBase(base, head)) ?? base;
    return (await this.run(['diff', from, head])).toString();
  }

  /** The entry at a path or, when the path is empty or ends in a slash, the entries below it. */
  async entries(commit: string, path: string): Promise<TreeEntry[]> {
    const listing = await this.text(['--literal-pathspecs', 'ls-tree', '-lz', commit, '--', path || '.']);
    return [...listing.matchAll(/\d+ (\w+) (\w+) +(\S+)\t([^\0]+)\0/g)].map(
      ([, type = '', sha = '', size, path = '']) => ({ type, sha, size: Number(size) || 0, path }),
    );
  }

  blob(sha: string): Promise<Buffer> {
    return this.run(['cat-file', 'blob', sha]);
  }

  commitFolder(folder: string, commit: NewCommit): Promise<string> {
    return this.commit(commit, (env) => this.text(['-C', folder, '--work-tree=.', 'add', '--all'], { env }));
  }

  commitFile(path: string, content: string, commit: NewCommit): Promise<string> {
    return this.commit(commit, async (env) => {
      const blob = await this.text(['hash-object', '-w', '--stdin'], { input: content });
      await this.text(['update-index', '--add', '--cacheinfo', '100644', blob, path], { env });
    });
  }

  private async commit(
    { branch, fork, parent, merges, message, author }: NewCommit,
    stage: (env: Record<string, string>) => Promise<unknown>,
  ): Promise<string> {
    const env = { GIT_INDEX_FILE: join(this.path, `index-${randomUUID()}`) };
    const identity = ['-c', `user.name=${author.name}`, '-c', `user.email=${author.login}@example.com`];
    const before = (await this.branches(fork)).get(branch);
    try {
      if (parent) await this.text(['read-tree', parent], { env });
      await stage(env);
      const tree = await this.text(['write-tree'], { env });
      const parents = [parent, merges].flatMap((sha) => (sha ? ['-p', sha] : []));
      const sha = await this.text([...identity, 'commit-tree', ...parents, tree], { input: `${message}\n` });
      // Naming the old value makes a push that got in between fail this commit instead of being lost.
      await this.text(['update-ref', branchPrefix(fork) + branch, sha, before ? (parent ?? before) : '']);
      return sha;
    } finally {
      await rm(env.GIT_INDEX_FILE, { force: true });
    }
  }

  private run(args: string[], options?: GitOptions): Promise<Buffer> {
    return runGit([`--git-dir=${this.path}`, ...args], options);
  }

  private async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).toString().trim();
  }

  private async lines(args: string[]): Promise<string[]> {
    return (await this.text(args)).split('\n').filter(Boolean);
  }
}
