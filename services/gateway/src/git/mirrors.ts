import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { MintRepoToken } from '#contracts';
import { Bus } from '#eventing';
import { KeyedQueue, logger, messageOf, Settings } from '#platform';
import { MirrorNews } from './mirror-news.js';
import { branchRef, createRepository, readRefs, type Refs } from './repository.js';
import { git } from './run-git.js';

const log = logger('mirrors');

const ABANDONED_AFTER_MS = 6 * 60 * 60_000;

export interface Mirror {
  dir: string;
  refs: Refs;
}

/** A bare copy of each repo, holding only what GitHub has. It is a cache, and may be deleted at any time. */
@Injectable()
export class Mirrors {
  private readonly queue = new KeyedQueue();
  private readonly queued = new Map<string, Promise<Mirror>>();

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly news: MirrorNews,
  ) {}

  /** Shows GitHub as it was at some moment after this call, so callers share only a fetch that has yet to start. */
  refresh(repo: string): Promise<Mirror> {
    const dir = this.dirOf(repo);
    const refreshed =
      this.queued.get(dir) ??
      this.queue.run(dir, async () => {
        this.queued.delete(dir);
        return { dir, refs: await this.news.fetching(repo, () => this.update(repo, dir).then(() => readRefs(dir))) };
      });
    this.queued.set(dir, refreshed);
    return refreshed;
  }

  /** The mirror as it was last refreshed, here or by another copy. */
  async open(repo: string): Promise<Mirror> {
    const dir = this.dirOf(repo);
    const refs = existsSync(dir) && (await readRefs(dir));
    return refs && (await this.news.isCurrent(repo, refs)) ? { dir, refs } : this.refresh(repo);
  }

  /** Gives its head. It stays out of `refs`, since no branch of the repo need have those commits. */
  fetchPullRequest(repo: string, number: number): Promise<string> {
    const dir = this.dirOf(repo);
    const ref = `refs/pull/${number}/head`;
    return this.queue.run(dir, async () => {
      const { token, gitUrl } = await this.bus.send(new MintRepoToken({ repo, write: false }));
      await git(dir, ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', gitUrl, `+${ref}:${ref}`], { token });
      return (await git(dir, ['rev-parse', '--verify', ref])).trim();
    });
  }

  /** Makes clones check out this branch. */
  async pointHead(repo: string, branch: string): Promise<void> {
    const dir = this.dirOf(repo);
    if ((await git(dir, ['symbolic-ref', 'HEAD'])).trim() === branchRef(branch)) return;
    await this.queue.run(dir, async () => {
      await rm(join(dir, 'HEAD.lock'), { force: true });
      await git(dir, ['symbolic-ref', 'HEAD', branchRef(branch)]);
    });
  }

  remove(repo: string): Promise<void> {
    const dir = this.dirOf(repo);
    return this.queue.run(dir, () => remove(dir));
  }

  /** Lends an empty folder beside the mirrors. */
  async withScratch<T>(work: (dir: string) => Promise<T>): Promise<T> {
    const root = join(this.settings.home, 'git', 'scratch');
    await mkdir(root, { recursive: true, mode: 0o700 });
    await removeAbandoned(root);
    const dir = await mkdtemp(join(root, 'work-'));
    try {
      return await work(dir);
    } finally {
      await remove(dir);
    }
  }

  private dirOf(repo: string): string {
    return join(this.settings.home, 'git', 'mirrors', `${repo.toLowerCase()}.git`);
  }

  private async update(repo: string, dir: string): Promise<void> {
    const { token, gitUrl } = await this.bus.send(new MintRepoToken({ repo, write: false }));
    const refspecs = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
    const fetchInto = (target: string): Promise<string> =>
      git(target, ['fetch', '--quiet', '--prune', '--no-write-fetch-head', gitUrl, ...refspecs], { token });

    if (existsSync(dir)) {
      try {
        return void (await fetchInto(dir));
      } catch (error) {
        log.info({ repo }, `Fetching afresh: ${messageOf(error)}`);
      }
    }
    // Whatever a crash left in the old mirror, such as a lock, goes with it. It stays if GitHub is the one failing.
    await this.withScratch(async (scratch) => {
      const fresh = join(scratch, 'fresh.git');
      await createRepository(fresh);
      await fetchInto(fresh);
      await mkdir(dirname(dir), { recursive: true, mode: 0o700 });
      if (existsSync(dir)) await rename(dir, join(scratch, 'old.git'));
      await rename(fresh, dir);
    });
  }
}

const remove = (dir: string): Promise<void> => rm(dir, { recursive: true, force: true, maxRetries: 3 });

/** A killed process leaves its folders behind. */
async function removeAbandoned(root: string): Promise<void> {
  for (const name of await readdir(root)) {
    const found = await stat(join(root, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > ABANDONED_AFTER_MS) await remove(join(root, name));
  }
}
