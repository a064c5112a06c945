import type { Block, TaskCard } from './block-kit/blocks.js';
import { APP, TEAM } from './directory.js';
import type { WireFile } from './files/files.js';

export interface Metadata {
  event_type: string;
  event_payload: Record<string, unknown>;
}

export interface Stream {
  /** Milliseconds since the epoch; in the past once the stream has been stopped. */
  closesAt: number;
  title?: string;
  tasks: TaskCard[];
  blocks: Block[];
}

/** The name and face that an app posts under, in place of its own. */
export interface Author {
  username?: string;
  icon_emoji?: string;
  icon_url?: string;
}

export interface Message extends Author {
  channel: string;
  ts: string;
  thread_ts?: string;
  user: string;
  bot_id?: string;
  text: string;
  blocks?: Block[];
  attachments?: Record<string, unknown>[];
  files?: WireFile[];
  metadata?: Metadata;
  reactions?: { name: string; users: string[]; count: number }[];
  edited?: { user: string; ts: string };
  ephemeral_to?: string;
  stream?: Stream;
}

/** A message as the control routes show it. */
export type ShownMessage = Omit<Message, 'stream'> & { streaming?: boolean };

export const FROM_APP = { user: APP.user, bot_id: APP.botId };

export const isStreaming = ({ stream }: Message): boolean => stream !== undefined && stream.closesAt > Date.now();

export function shown(message: Message): ShownMessage {
  const { stream, ...fields } = message;
  return stream ? { ...fields, streaming: isStreaming(message) } : fields;
}

/** A message as Slack sends it to an app. */
export function onWire(message: Message, { withMetadata = true } = {}): Record<string, unknown> {
  const { channel, stream, ephemeral_to, icon_emoji, icon_url, metadata, user, ...fields } = message;
  return {
    type: 'message',
    team: TEAM.id,
    ...fields,
    // Under a custom name a post has no user, only its bot id.
    ...(message.username ? { subtype: 'bot_message' } : { user }),
    ...(message.bot_id && { app_id: APP.id }),
    ...(icon_emoji && { icons: { emoji: icon_emoji } }),
    ...(icon_url && { icons: { image_64: icon_url } }),
    ...(withMetadata && { metadata }),
  };
}
