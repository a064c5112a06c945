import { Injectable } from '@nestjs/common';
import { WebAPIRateLimitedError } from '@slack/web-api';
import { LRUCache } from 'lru-cache';
import type { Destination } from '#contracts';
import { logger } from '#platform';
import { context } from '../cards/blocks.js';
import { LIMITS } from '../cards/limits.js';
import { replyCard } from '../cards/notices.js';
import { authorOf } from '../outbox/author.js';
import { markerOf } from '../outbox/marker.js';
import { Outbox } from '../outbox/outbox.js';
import { isGone, refusalOf } from '../slack/failures.js';
import { Slack } from '../slack/slack.js';

const log = logger('slack');

const REFUSAL_LASTS_MS = 3_600_000;

interface Stream {
  channel: string;
  ts: string;
  text: string;
  openedAt: number;
}

interface Stage {
  complete: boolean;
  /** A quiet line under a complete message. */
  footer?: string;
}

/** Makes one message of a reply show a text: by streaming while that works, and by posting and editing after. */
@Injectable()
export class Streams {
  private readonly open = new LRUCache<string, Stream>({ max: 5000 });
  private refusedUntil = 0;

  constructor(
    private readonly slack: Slack,
    private readonly outbox: Outbox,
  ) {}

  async write(id: string, to: Destination, text: string, stage: Stage): Promise<void> {
    const stream = this.open.get(id);
    // After a failure nobody knows what the stream holds, so it is put back only after a success.
    this.open.delete(id);
    const streamed = stream
      ? await this.extend(id, stream, text, stage)
      : !stage.complete && (await this.start(id, to, text));
    if (!streamed) await this.outbox.show(id, to, replyCard(text, stage.footer));
  }

  private async start(id: string, to: Destination, text: string): Promise<boolean> {
    const { channel, threadTs, person } = to;
    if (!threadTs || Date.now() < this.refusedUntil) return false;
    const recipient = { recipient_user_id: person, recipient_team_id: (await this.slack.identity()).team_id };
    const message = { channel, thread_ts: threadTs, ...authorOf(to), markdown_text: text, ...recipient };
    try {
      const { posted, isNew } = await this.outbox.create(id, to, true, () =>
        this.slack.client.chat.startStream(message),
      );
      if (isNew) this.open.set(id, { channel, ts: posted.ts, text, openedAt: Date.now() });
      return isNew;
    } catch (error) {
      // Posting has a far higher rate limit, so that is quicker than waiting.
      if (error instanceof WebAPIRateLimitedError || isGone(error)) return false;
      if (!refusalOf(error)) throw error;
      log.info({ code: refusalOf(error) }, 'Slack refused to stream, so replies are posted and edited');
      this.refusedUntil = Date.now() + REFUSAL_LASTS_MS;
      return false;
    }
  }

  private async extend(id: string, stream: Stream, text: string, { complete, footer }: Stage): Promise<boolean> {
    if (!text.startsWith(stream.text) || Date.now() - stream.openedAt > LIMITS.streamMs) return false;
    const added = text.slice(stream.text.length);
    const request = { channel: stream.channel, ts: stream.ts, markdown_text: added || undefined };
    if (complete) {
      const last = { ...request, metadata: markerOf(id), blocks: footer ? [context(footer)] : undefined };
      if (!(await this.slack.ifAllowed(({ chat }) => chat.stopStream(last)))) return false;
      this.outbox.noteShown(id, replyCard(text, footer));
    } else {
      if (added && !(await this.slack.ifAllowed(({ chat }) => chat.appendStream(request)))) return false;
      this.open.set(id, { ...stream, text });
    }
    return true;
  }
}
