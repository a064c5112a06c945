import { z } from 'zod';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { Attachment, textOfAttachment, textOfBlocks } from '../inbox/attachments.js';
import { decode } from '../inbox/wording.js';
import { exclusionOf } from '../people/admission.js';
import { profileOf } from '../people/people.js';
import { Slack } from '../slack/slack.js';
import { HEARD, heardOf, type Remark } from './heard.js';
import { hasReceipt, type Listed } from './history.js';
import type { Stretch } from './thread-reader.js';

const SPOKEN = [undefined, 'bot_message', 'file_share', 'thread_broadcast', 'me_message'];

const Extras = z.object({
  username: z.string().optional().catch(undefined),
  bot_profile: z.object({ name: z.string() }).optional().catch(undefined),
  attachments: z.array(Attachment).catch([]),
  files: z.array(z.object({ name: z.string().default('a file') })).catch([]),
});

export function wordsOf(message: Listed): string {
  const { attachments, files } = Extras.parse(message);
  // An app's `text` is often only what its notification says.
  const blocks = message.bot_id ? textOfBlocks(message.blocks) : '';
  const body = blocks.includes(message.text) ? [blocks] : [message.text, blocks];
  const shared = files.map(({ name }) => `(shared a file, which you have not been given: ${name})`);
  return [...[...body, ...attachments.map(textOfAttachment)].map(decode), ...shared].filter(Boolean).join('\n');
}

/** Gives nothing for someone whom the operator has not let in: their words reach no agent, by any road. */
async function remarkOf(message: Listed, context: Context): Promise<Remark | undefined> {
  const profile = message.user ? await profileOf(message.user, context) : undefined;
  const outsider = profile && { ...profile, isBot: false, isDeactivated: false };
  if (outsider && exclusionOf(outsider, context.get(Settings).allowed)) return undefined;
  const { username, bot_profile } = Extras.parse(message);
  const author =
    profile && !message.bot_id
      ? `${profile.name} (${profile.id})`
      : `the app ${bot_profile?.name ?? username ?? profile?.name ?? message.bot_id}`;
  return { author, text: wordsOf(message) };
}

/** What a stretch of thread holds that is news to the agent, worded for it. */
export async function newsIn(
  { before, bookmark, isNew }: Stretch,
  { author, thread }: { author: string; thread: { ts: string } },
  context: Context,
): Promise<string | undefined> {
  const app = await context.get(Slack).identity();
  const news = before.filter((message) => {
    if (message.bot_id === app.bot_id) return isNew && message.ts === thread.ts;
    // One of the author's own that has a receipt was a command or an answer, and has been dealt with.
    const wasForApp = message.user === author && hasReceipt(message, app.user_id);
    if (wasForApp || bookmark?.delivered.includes(message.ts)) return false;
    return SPOKEN.includes(message.subtype ?? undefined) && Boolean(wordsOf(message));
  });
  // Each author costs a call, so those who could not fit are not looked up.
  const fitting = news.filter((_message, index) => !index || index > news.length - HEARD.messages);
  const remarks = (await Promise.all(fitting.map((one) => remarkOf(one, context)))).filter((one) => one !== undefined);
  return heardOf(remarks, { barred: fitting.length - remarks.length, unread: news.length - fitting.length });
}
