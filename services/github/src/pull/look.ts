import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ListWatchedTasks, WatchPullRequest } from '#contracts';
import { Context, reactor, timer, type Recorded } from '#eventing';
import { KeyedQueue, logger, messageOf, Settings } from '#platform';
import { readReviews } from '../pull-review/read-reviews.js';
import { isDue, nudgedBy } from './when-to-look.js';

const log = logger('github');

const TICK_MS = 2000;
/** GitHub counts even conditional requests against its limit of 900 a minute. */
const LOOKS_A_TICK = 4;

/** Reads the truth about a task's pull request, whatever prompted it, so that repeats and order do not matter. */
@Injectable()
export class PullLooks {
  private readonly tasks = new KeyedQueue();
  /** Forgetting one costs an early look. */
  private readonly lookedAt = new LRUCache<string, number>({ max: 100_000 });

  constructor(
    private readonly context: Context,
    private readonly settings: Settings,
  ) {}

  /** A look that fails is left to the next poll. */
  async lookAt(taskId: string): Promise<void> {
    this.lookedAt.set(taskId, Date.now());
    await this.tasks
      .run(taskId, () => this.look(taskId))
      .catch((error: unknown) => log.info({ taskId }, `Its pull request will be read later: ${messageOf(error)}`));
  }

  async poll(now: Date): Promise<void> {
    if (!this.settings.github) return;
    const pollMs = this.settings.github.pollSeconds * 1000;
    const last = (id: string): number => this.lookedAt.get(id) ?? 0;
    const due = (await this.context.send(new ListWatchedTasks({})))
      .filter((task) => isDue(task, last(task.id), now.getTime(), pollMs))
      .sort((a, b) => last(a.id) - last(b.id));
    for (const { id } of due.slice(0, LOOKS_A_TICK)) await this.lookAt(id);
  }

  private async look(taskId: string): Promise<void> {
    await this.context.send(new WatchPullRequest({ taskId }));
    await readReviews(taskId, this.context);
  }
}

const lookAtTask = ({ streamId }: Recorded, { get }: Context): Promise<void> => get(PullLooks).lookAt(streamId);

export const lookProviders = [
  PullLooks,
  timer('poll-pull-requests', TICK_MS, (now, { get }) => get(PullLooks).poll(now)),
  reactor('look-at-pull-requests', {
    'nudge.given': async ({ data }, { send, get }) => {
      const watched = await send(new ListWatchedTasks({ repo: data.repo }));
      for (const { id } of nudgedBy(data, watched)) await get(PullLooks).lookAt(id);
    },
    // GitHub's word of these may come before the task knows of them.
    'task.pull-request-linked': lookAtTask,
    'task.landing-ended': lookAtTask,
    'task.head-moved': lookAtTask,
  }),
];
