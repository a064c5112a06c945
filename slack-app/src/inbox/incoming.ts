import { z } from 'zod';
import { Id, parseOrRefuse, type ReceivedMessage } from '#contracts';
import { FilesOnMessage } from '../files/shared-files.js';
import { Attachment, textOfAttachment } from './attachments.js';
import { mentionsIn, type Wording } from './wording.js';

const KEPT_SUBTYPES = [undefined, 'file_share', 'thread_broadcast'];

const Ts = z.string().regex(/^\d+\.\d+$/, 'must be a Slack timestamp');
const optional = z.string().nullish();

const Payload = z.object({ type: z.string().optional() });
const Envelope = z.object({
  is_ext_shared_channel: z.boolean().nullish(),
  event: z.looseObject({ type: z.string(), subtype: optional, bot_id: optional, edited: z.unknown().optional() }),
});
const Message = z.object({
  channel: z.string().min(1),
  channel_type: optional,
  user: Id,
  ts: Ts,
  thread_ts: Ts.optional(),
  text: z.string().default(''),
  attachments: z.array(Attachment).default([]),
  files: FilesOnMessage,
});

export interface Incoming extends Omit<ReceivedMessage, 'text'> {
  wording: Wording;
  /** False for a reply in a channel thread that names nobody, which counts only from the conversation's owner. */
  addressed: boolean;
  /** Slack marked its channel as shared with another organisation. */
  flaggedShared: boolean;
}

/** The new message from a person that a payload holds, if it may be meant for the app. Refuses a malformed one. */
export function incomingIn(payload: unknown, appUser: string): Incoming | undefined {
  if (parseOrRefuse(Payload, payload, 'Slack payload').type !== 'event_callback') return undefined;
  const { event, is_ext_shared_channel } = parseOrRefuse(Envelope, payload, 'Slack event');
  if (event.type !== 'message' && event.type !== 'app_mention') return undefined;
  if (event.bot_id || event.edited || !KEPT_SUBTYPES.includes(event.subtype ?? undefined)) return undefined;

  const { channel, user, ts, thread_ts = ts, text, ...message } = parseOrRefuse(Message, event, 'Slack message');
  const direct = message.channel_type === 'im';
  const mentions = mentionsIn(text);
  const addressed = direct || event.type === 'app_mention' || mentions.includes(appUser);
  if (user === appUser || (!addressed && (thread_ts === ts || mentions.length))) return undefined;
  return {
    thread: { channel, ts: thread_ts },
    ts,
    direct,
    author: user,
    hasFiles: message.files.length > 0,
    wording: {
      text,
      attachments: message.attachments.map(textOfAttachment).filter(Boolean),
      ...(message.files.length > 0 && { files: message.files }),
    },
    addressed,
    flaggedShared: !direct && Boolean(is_ext_shared_channel),
  };
}
