import { z } from 'zod';
import { Face } from './bot.js';
import { Id, TextRef, Time } from './ids.js';
import { action, command, event, Nothing } from './message.js';
import { Thread } from './turn.js';

const received = z.object({
  thread: Thread,
  ts: z.string().min(1),
  direct: z.boolean(),
  author: Id,
  text: TextRef,
  hasFiles: z.boolean(),
  /** False for a reply in a channel thread that names nobody. */
  addressed: z.boolean().optional(),
});
const handled = received.pick({ ts: true, text: true });
const turnedAway = received.pick({ thread: true, ts: true, direct: true, author: true }).extend({
  exclusion: z.enum(['deactivated', 'bot', 'guests', 'other-organisations', 'shared-channels']),
});

const refused = turnedAway.omit({ exclusion: true }).extend({
  reason: z.string(),
  /** Of the messages that share one, only the first is answered. */
  noticeId: Id,
});

/** An inbox holds the messages of one Slack thread until each has been passed on. */
export class ReceiveMessage extends command('inbox.receive', received) {}
export class MarkHandled extends command('inbox.mark-handled', handled) {}
/** For a message from someone who may not use the app. None of its words are stored. */
export class TurnAway extends command('inbox.turn-away', turnedAway) {}
/** For a message that is over a limit. None of its words are stored. */
export class RefuseMessage extends command('inbox.refuse', refused) {}
export const InboxEvent = z.discriminatedUnion('type', [
  event('inbox.message-received', received),
  event('inbox.message-handled', handled),
  event('inbox.message-turned-away', turnedAway),
  event('inbox.message-refused', refused),
]);
export type InboxEvent = z.infer<typeof InboxEvent>;
export type ReceivedMessage = z.infer<typeof received>;

/** A lobby holds one person's messages until they are signed in. */
export class KeepMessage extends command('lobby.keep', z.object({ message: received, signedIn: z.boolean() })) {}
export class OpenLobby extends command('lobby.open', Nothing) {}
export class ReleaseMessage extends command('lobby.release', handled.pick({ text: true })) {}
export const LobbyEvent = z.discriminatedUnion('type', [
  event('lobby.message-kept', received),
  event('lobby.opened', Nothing),
  event('lobby.message-released', ReleaseMessage.schema),
]);
export type LobbyEvent = z.infer<typeof LobbyEvent>;

export const Destination = z.object({
  channel: z.string().min(1),
  threadTs: z.string().optional(),
  /** Who it is for. Their DM gets it when the channel cannot. */
  person: Id,
  /** The name it appears under, in place of the app's. */
  speaker: z.string().optional(),
  face: Face.optional(),
});
export type Destination = z.infer<typeof Destination>;

const wish = z.object({ to: Destination, streamed: z.boolean(), at: Time });

/** A post is one message of the app's in Slack. It is wanted before it is sent, and made once its `ts` is known. */
export class WantPost extends command('post.want', wish) {}
export class RecordPost extends command('post.record', z.object({ ts: z.string().min(1) })) {}
export class RecordRemoval extends command('post.record-removal', Nothing) {}
export const PostEvent = z.discriminatedUnion('type', [
  event('post.wanted', wish),
  event('post.made', RecordPost.schema),
  event('post.removed', Nothing),
]);
export type PostEvent = z.infer<typeof PostEvent>;
export type Post = z.infer<typeof wish> & { ts?: string; removed?: boolean };

/**
 * A request that claims to come from Slack, as it arrived. Succeeds once what it holds is stored, with the body to
 * answer. Refused as `bad-signature`, `invalid` or `socket-mode`.
 */
export class ReceiveSlackRequest extends action(
  'slack.receive-request',
  z.object({ timestamp: z.string(), signature: z.string(), body: z.string() }),
  z.object({ answer: z.unknown().optional() }),
) {}
