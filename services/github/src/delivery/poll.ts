import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { idFrom } from '#contracts';
import { Buckets, Context, type Bucket } from '#eventing';
import { logger } from '#platform';
import { ifMissing, isRefusal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { advanced, Cursor, cursorAt } from './cursors.js';
import { FEED_NAMES, isNew, readFeed, readSummaries, type Listed } from './feeds.js';
import { Issue } from './payloads.js';
import { isStored, storeText } from './store-news.js';
import { wasEdited } from './was-edited.js';

const log = logger('github');

const RepoCursors = z.object({ repo: z.string(), feeds: z.record(z.enum(FEED_NAMES), Cursor) });
type RepoCursors = z.infer<typeof RepoCursors>;

const keyOf = (repo: string): string => idFrom(repo.toLowerCase());

function startingAt(repo: string, time: number): RepoCursors {
  const cursor = cursorAt(time);
  return { repo: repo.toLowerCase(), feeds: { issues: cursor, comments: cursor, reviewComments: cursor } };
}

/** Finds mentions without a webhook. A cursor moves only once all before it is stored. */
@Injectable()
export class MentionPoll {
  private readonly cursors: Bucket<RepoCursors>;
  /** Forgetting one costs a needless question. */
  private readonly edited = new LRUCache<string, true>({ max: 10_000 });

  constructor(
    private readonly github: GitHubApi,
    private readonly context: Context,
    buckets: Buckets,
  ) {
    this.cursors = buckets.open('github-polls', RepoCursors);
  }

  /** In lower case. */
  async noted(): Promise<string[]> {
    return (await this.cursors.values()).map(({ repo }) => repo);
  }

  /** Marks where a repo's mentions begin to count, unless that is known. Its past starts nothing. */
  async takeNote(repo: string, time: number): Promise<void> {
    const { value, revision } = await this.cursors.entry(keyOf(repo));
    if (!value) await this.cursors.swap(keyOf(repo), revision, startingAt(repo, time));
  }

  forget(repo: string): Promise<void> {
    return this.cursors.delete(keyOf(repo));
  }

  async poll(repo: string): Promise<void> {
    const began = Date.now();
    const { value: before, revision } = await this.cursors.entry(keyOf(repo));
    if (!before) return;
    const after = (await this.isInstalled(repo)) ? await this.read(repo, before, began) : startingAt(repo, began);
    if (JSON.stringify(after) !== JSON.stringify(before)) await this.cursors.swap(keyOf(repo), revision, after);
  }

  private async read(repo: string, before: RepoCursors, began: number): Promise<RepoCursors> {
    const feeds = { ...before.feeds };
    const fresh: Listed[] = [];
    for (const name of FEED_NAMES) {
      const items = await readFeed(this.github, repo, name, feeds[name]);
      const summaries = await readSummaries(this.github, repo, items);
      fresh.push(...[...items, ...summaries].filter((item) => item.body && isNew(item, feeds[name])));
      const seen = items.map(({ updatedAt }) => updatedAt);
      feeds[name] = advanced(feeds[name], seen, began);
    }
    for (const item of fresh.sort(inOrderWritten)) await this.take(item);
    return { ...before, feeds };
  }

  private async take(item: Listed): Promise<void> {
    const { github, context, edited } = this;
    const { repo, issue, nodeId } = item;
    if (!item.body.toLowerCase().includes(`@${(await github.slug()).toLowerCase()}`)) return;
    if (edited.has(nodeId) || (await isStored(item, context))) return;
    if (await wasEdited(github, repo, nodeId)) {
      edited.set(nodeId, true);
      return log.info({ repo, issue }, 'A mention was edited before a poll saw it, so it starts nothing');
    }
    const about = await github.call(repo, 'GET /issues/{issue}', Issue, { issue }).catch(ifMissing);
    const text = about && item.on(about);
    if (text) await storeText(text, context);
  }

  /** Without the app nothing could be answered, so what is written until it is installed never counts. */
  private async isInstalled(repo: string): Promise<boolean> {
    try {
      return Boolean(await this.github.token(repo, 'api'));
    } catch (error) {
      if (isRefusal(error, 'app-not-installed')) return false;
      throw error;
    }
  }
}

const inOrderWritten = (a: Listed, b: Listed): number =>
  a.createdAt - b.createdAt || Number(b.kind === 'body') - Number(a.kind === 'body') || a.commentId - b.commentId;
