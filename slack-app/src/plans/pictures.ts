import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { idFrom, type PlanView } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import { logger, messageOf } from '#platform';
import { graphSvg, type Drawn } from '../cards/plan-picture.js';
import { withRetries } from '../files/file-host.js';
import { Uploader } from '../files/uploader.js';
import { Slack } from '../slack/slack.js';
import { renderPng } from './render-png.js';

const log = logger('slack');

const PROCESSING_WAITS_MS = [500, 1000, 2000, 4000, 8000];

/** The picture of each version of a plan's graph, as a file in Slack that only its card shows. */
@Injectable()
export class Pictures {
  private readonly files: Bucket<string>;
  /** Failures are remembered too, so that not every redraw tries again. */
  private readonly recent = new LRUCache<string, Promise<string | undefined>>({ max: 500, ttl: 300_000 });

  constructor(
    private readonly slack: Slack,
    private readonly uploader: Uploader,
    buckets: Buckets,
  ) {
    this.files = buckets.open('plan-pictures', z.string());
  }

  /** The file's id, or nothing if it cannot be had. */
  of({ id, number, steps }: PlanView): Promise<string | undefined> {
    const drawn = steps.map(({ id, kind, title, depends_on }) => ({ id, kind, title, depends_on }));
    const key = idFrom(id, JSON.stringify(drawn));
    const known = this.recent.get(key);
    if (known) return known;
    const file = this.findOrMake(key, `plan-${number}.png`, drawn).catch((error: unknown) => {
      if (!this.slack.closed.aborted) log.warn({ planId: id }, `A plan's card has no picture: ${messageOf(error)}`);
      return undefined;
    });
    this.recent.set(key, file);
    return file;
  }

  private async findOrMake(key: string, name: string, steps: Drawn[]): Promise<string> {
    const kept = await this.files.get(key);
    if (kept) return kept;
    const png = await renderPng(await graphSvg(steps), this.slack.closed);
    const file = await withRetries(this.slack.closed, () => this.uploader.uploadUnshared(name, png));
    await this.untilProcessed(file);
    await this.files.put(key, file);
    return file;
  }

  /** Slack refuses a block whose file it has not yet found to be an image. */
  private async untilProcessed(file: string): Promise<void> {
    for (const wait of PROCESSING_WAITS_MS) {
      const answer = await this.slack.call(({ files }) => files.info({ file })).catch(() => undefined);
      if (answer?.file?.mimetype) return;
      await delay(wait, undefined, { signal: this.slack.closed });
    }
  }
}
