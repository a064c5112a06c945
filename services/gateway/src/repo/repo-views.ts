import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { CheckRepoAccess, FindDeletedProject, FindProject, Refusal, Repo, Sha, unknownProject } from '#contracts';
import type { Turn } from '#contracts';
import { Buckets, Context, type Bucket } from '#eventing';
import { logger, messageOf } from '#platform';
import { KEEP_MS } from '../door/turn-keys.js';
import { Mirrors } from '../git/mirrors.js';
import { branchRef, commitOf } from '../git/repository.js';
import { removeUnlessShared } from '../git/unused-mirrors.js';
import { Tree } from './tree.js';

const log = logger('repo');

/** A project's other turns wait behind this one. The fetch goes on, for the next to use. */
const FETCH_MS = 60_000;

const Fetched = z.object({ repo: Repo, branch: z.string(), sha: Sha });
type Fetched = z.infer<typeof Fetched>;
const Pin = z.union([Fetched, z.object({ problem: z.string() })]);
type Pin = z.infer<typeof Pin>;

/** Gives each turn of a project's agents one commit of the default branch, which a restart does not change. */
@Injectable()
export class RepoViews {
  private readonly pins: Bucket<Pin>;

  constructor(
    buckets: Buckets,
    private readonly mirrors: Mirrors,
    private readonly context: Context,
  ) {
    this.pins = buckets.open('repo-views', Pin, { ttlMs: KEEP_MS });
  }

  /** Refused, with the reason, all through a turn whose fetch failed: an older commit would mislead. */
  async of(turn: Turn): Promise<Fetched & { tree: Tree }> {
    const pin = (await this.pins.get(turn.id)) ?? (await this.pin(turn));
    if ('problem' in pin) throw new Refusal('no-repo', `The repo cannot be read in this turn. ${pin.problem}`);
    return { ...pin, tree: new Tree((await this.mirrors.open(pin.repo)).dir, pin.sha) };
  }

  /** Likewise one head of a pull request, which may be a fork's. */
  async ofPullRequest(turn: Turn, number: number): Promise<Tree> {
    const { repo, tree } = await this.of(turn);
    const key = `${turn.id}-${number}`;
    if (!(await this.pins.get(key))) {
      const sha = await this.mirrors.fetchPullRequest(repo, number);
      await this.pins.swap(key, 0, { repo, branch: `pull/${number}`, sha });
    }
    const { sha } = Fetched.parse(await this.pins.get(key));
    // Another copy of the gateway may have pinned it.
    if (!(await commitOf(tree.dir, sha))) await this.mirrors.fetchPullRequest(repo, number);
    return new Tree(tree.dir, sha);
  }

  private async pin(turn: Turn): Promise<Pin> {
    const over = new AbortController();
    const late = delay(FETCH_MS, { problem: 'It is still being fetched from GitHub.' }, { signal: over.signal });
    const pin = await Promise.race([this.fetch(turn), late]).catch((error: unknown) => {
      if (error instanceof Refusal) return { problem: error.message };
      log.warn({ turn: turn.id }, `The repo could not be fetched: ${messageOf(error)}`);
      return { problem: 'Fetching it from GitHub failed.' };
    });
    over.abort();
    return (await this.pins.swap(turn.id, 0, pin)) ? pin : ((await this.pins.get(turn.id)) ?? pin);
  }

  private async fetch(turn: Turn): Promise<Fetched> {
    const { send } = this.context;
    if (turn.agent.kind === 'bot') throw new Error('A bot has no repo of its own');
    const id = turn.agent.projectId;
    const repo = (await send(new FindProject({ id })))?.repo;
    if (!repo) throw unknownProject();
    const { defaultBranch: branch } = await send(new CheckRepoAccess({ repo, personId: turn.requester }));
    const sha = (await this.mirrors.refresh(repo)).refs.get(branchRef(branch));
    if (await send(new FindDeletedProject({ id }))) {
      await removeUnlessShared(repo, this.context);
      throw unknownProject();
    }
    if (!sha) throw new Refusal('empty-repo', `${repo} has no commit on ${branch} yet.`);
    return { repo, branch, sha };
  }
}
