import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { ReceivedMessage } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import type { Card, Text } from '../cards/blocks.js';
import { notice } from '../cards/notices.js';
import { Slack } from '../slack/slack.js';

const KEEP_MS = 30 * 86_400_000;

export type Written = Pick<ReceivedMessage, 'thread' | 'ts' | 'direct' | 'author'>;

/** Answers in a channel that only their person sees, and that do not last. */
@Injectable()
export class Whispers {
  private readonly sent: Bucket<boolean>;

  constructor(
    private readonly slack: Slack,
    buckets: Buckets,
  ) {
    this.sent = buckets.open('whispers', z.boolean(), { ttlMs: KEEP_MS });
  }

  /** Slack cannot be asked whether one arrived. If its answer is lost, a second is better than none. */
  async sendOnce(id: string, { thread, ts, author }: Written, words: string | Card<Text>): Promise<void> {
    if (await this.sent.get(id)) return;
    const { channel } = thread;
    // Slack hides a private message in a thread that has no replies yet.
    const where = ts === thread.ts ? { channel } : { channel, thread_ts: thread.ts };
    for (const form of typeof words === 'string' ? [{ text: notice(words).text }] : words) {
      if (await this.slack.ifAllowed(({ chat }) => chat.postEphemeral({ ...where, user: author, ...form }))) break;
    }
    await this.sent.put(id, true);
  }
}
