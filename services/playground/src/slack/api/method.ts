import { z } from 'zod';
import { problemsOf } from '../../http-error.js';
import { findChannel, type Channel } from '../directory.js';
import type { Author, Message } from '../message.js';
import { refuse } from '../slack-error.js';
import type { Workspace } from '../workspace.js';

export type Method = (slack: Workspace, args: Record<string, unknown>) => object;

export function parseArguments<Schema extends z.ZodType>(schema: Schema, args: unknown): z.output<Schema> {
  const parsed = schema.safeParse(args);
  return parsed.success ? parsed.data : refuse('invalid_arguments', ...problemsOf(parsed.error));
}

export const method =
  <Shape extends z.ZodRawShape>(
    shape: Shape,
    run: (slack: Workspace, args: z.output<z.ZodObject<Shape>>) => object,
  ): Method =>
  (slack, args) =>
    run(slack, parseArguments(z.object(shape), args));

export const flag = z.union([z.boolean(), z.stringbool()]).optional();

/** For an argument that belongs to another method, so that relying on it fails here and not in production. */
export const notTaken = z.never({ error: 'this method does not take it' }).optional();

export const noAuthor = { username: notTaken, icon_emoji: notTaken, icon_url: notTaken };
export const author = {
  username: z.string().min(1).max(80).optional(),
  icon_emoji: z
    .string()
    .regex(/^:[\w+'-]+:$/, 'must be an emoji name between colons')
    .optional(),
  icon_url: z
    .url({ protocol: /^https?$/ })
    .max(255)
    .optional(),
};

/** As in Slack, an emoji overrides an image. */
export const authorIn = ({ username, icon_emoji, icon_url }: Author): Author => ({
  username,
  icon_emoji,
  icon_url: icon_emoji ? undefined : icon_url,
});

export const messageAddress = { channel: z.string(), ts: z.string() };

export const channelOf = (id: string): Channel => findChannel(id) ?? refuse('channel_not_found');

export const messageAt = (slack: Workspace, { channel, ts }: { channel: string; ts: string }): Message =>
  slack.messages.findLasting(channelOf(channel).id, ts) ?? refuse('message_not_found');

export const threadAt = (slack: Workspace, channel: string, ts: string): string =>
  slack.messages.threadOf(channelOf(channel).id, ts) ?? refuse('thread_not_found');
