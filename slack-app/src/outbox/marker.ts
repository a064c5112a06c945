import type { MessageMetadata } from '@slack/types';
import { z } from 'zod';
import type { Post } from '#contracts';
import { isGone } from '../slack/failures.js';
import type { Slack } from '../slack/slack.js';

const CLOCK_SKEW_SECONDS = 600;

const Found = z.object({
  ts: z.string(),
  bot_id: z.string().optional(),
  username: z.string().optional(),
  files: z.array(z.unknown()).optional(),
  metadata: z.object({ event_payload: z.object({ id: z.unknown().optional() }).optional() }).optional(),
});
const Page = z.object({
  messages: z.array(Found),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});

/** Slack takes no idempotency key, so every post carries its id. */
export const markerOf = (id: string): MessageMetadata => ({ event_type: 'adjutant_post', event_payload: { id } });

function isPost(id: string, { streamed, to }: Post, { metadata, username, files }: z.infer<typeof Found>): boolean {
  const marked = metadata?.event_payload?.id;
  if (marked !== undefined) return marked === id;
  // A stream is marked only when it stops, but a speaker has at most one open in a thread. A file is never marked.
  return streamed && !files?.length && (username ?? to.speaker) === to.speaker;
}

/** The `ts` of a post that was sent with no clear answer, if Slack has it. */
export async function lookFor(slack: Slack, id: string, post: Post): Promise<string | undefined> {
  const { bot_id } = await slack.identity();
  const { channel, threadTs } = post.to;
  const oldest = String(Math.floor(Date.parse(post.at) / 1000) - CLOCK_SKEW_SECONDS);
  let cursor: string | undefined;
  try {
    do {
      const range = { channel, oldest, cursor, limit: 200, include_all_metadata: true };
      const page = Page.parse(
        await slack.call<unknown>(({ conversations }) =>
          threadTs ? conversations.replies({ ...range, ts: threadTs }) : conversations.history(range),
        ),
      );
      const found = page.messages.find((message) => message.bot_id === bot_id && isPost(id, post, message));
      if (found) return found.ts;
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
  } catch (error) {
    if (!isGone(error)) throw error;
  }
  return undefined;
}
