import type { Thread } from '#contracts';
import type { Context } from '#eventing';
import { Outbox } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';

export async function linkToMessage({ channel, ts }: Thread, { get }: Context): Promise<string | undefined> {
  return (await get(Slack).ifAllowed(({ chat }) => chat.getPermalink({ channel, message_ts: ts })))?.permalink;
}

export async function linkToPost(postId: string, context: Context): Promise<string | undefined> {
  const posted = await context.get(Outbox).find(postId);
  return posted && linkToMessage({ channel: posted.to.channel, ts: posted.ts }, context);
}
