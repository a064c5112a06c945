import { z } from 'zod';
import { APP, CHANNELS, directChannelOf, isMember, PEOPLE, type Channel } from '../directory.js';
import { onWire, type Message } from '../message.js';
import { refuse } from '../slack-error.js';
import type { Workspace } from '../workspace.js';
import { channelOf, flag, method, threadAt } from './method.js';

const bound = z.coerce.number().optional();
const listing = {
  channel: z.string(),
  cursor: z.string().optional(),
  limit: z.coerce.number().int().min(0).max(1000).optional(),
  oldest: bound,
  latest: bound,
  inclusive: flag,
  include_all_metadata: flag,
};
type Listing = z.output<z.ZodObject<typeof listing>>;

const lasting = (slack: Workspace, channel: string): Message[] =>
  slack.messages.inChannel(channelOf(channel).id).filter(({ ephemeral_to }) => !ephemeral_to);

function isInRange({ ts }: Message, { oldest = 0, latest, inclusive }: Listing): boolean {
  const [time, end] = [Number(ts), latest || Infinity];
  return inclusive ? time >= oldest && time <= end : time > oldest && time < end;
}

function threadFields({ ts }: Message, all: Message[]): object {
  const replies = all.filter(({ thread_ts }) => thread_ts === ts);
  return replies.length ? { thread_ts: ts, reply_count: replies.length, latest_reply: replies.at(-1)?.ts } : {};
}

const cursorOf = ({ ts }: Message): string => Buffer.from(`next_ts:${ts}`).toString('base64');

function pageOf(matches: Message[], all: Message[], args: Listing): object {
  const start = args.cursor ? matches.findIndex((message) => cursorOf(message) === args.cursor) : 0;
  if (start < 0) refuse('invalid_cursor');
  const end = start + (args.limit || 100);
  const next = matches[end];
  const withMetadata = args.include_all_metadata ?? false;
  return {
    messages: matches
      .slice(start, end)
      .map((message) => ({ ...onWire(message, { withMetadata }), ...threadFields(message, all) })),
    has_more: next !== undefined,
    response_metadata: { next_cursor: next ? cursorOf(next) : '' },
  };
}

const describe = ({ id, user }: Channel): object => ({
  id,
  is_im: user !== undefined,
  is_archived: false,
  is_org_shared: false,
  ...(user
    ? { user }
    : { name: id, is_channel: true, is_member: true, is_private: false, is_mpim: false, is_ext_shared: false }),
});

const TYPES = ['public_channel', 'private_channel', 'mpim', 'im'];

export const conversationMethods = {
  'users.conversations': method({ types: z.string().default('public_channel') }, (slack, args) => {
    const types = args.types.split(',');
    if (!types.every((type) => TYPES.includes(type))) refuse('invalid_types');
    if (types.includes('im') && slack.scopes?.includes('im:read') === false) refuse('missing_scope');
    const listed = CHANNELS.filter(({ user }) => types.includes(user ? 'im' : 'public_channel'));
    // This method leaves out `is_member`.
    const channels = listed.map((channel) => ({ ...describe(channel), is_member: undefined }));
    return { channels, response_metadata: { next_cursor: '' } };
  }),

  'conversations.info': method({ channel: z.string() }, (slack, { channel }) => ({
    channel: { ...describe(channelOf(channel)), ...slack.attributes.get(channel), members: undefined },
  })),

  'conversations.members': method(
    { channel: z.string(), cursor: listing.cursor, limit: listing.limit },
    (slack, args) => {
      const channel = channelOf(args.channel);
      const everyone = [APP.user, ...PEOPLE.map(({ id }) => id).filter((id) => isMember(channel, id))];
      const members = z.array(z.string()).catch(everyone).parse(slack.attributes.get(channel.id)?.members);
      const start = args.cursor ? members.indexOf(args.cursor) : 0;
      if (start < 0) refuse('invalid_cursor');
      const end = start + (args.limit || 100);
      return { members: members.slice(start, end), response_metadata: { next_cursor: members[end] ?? '' } };
    },
  ),

  'conversations.open': method({ users: z.string() }, (_slack, { users }) => ({
    channel: describe(directChannelOf(users) ?? refuse('user_not_found')),
  })),

  'conversations.history': method(listing, (slack, args) => {
    const all = lasting(slack, args.channel);
    return pageOf(all.filter((message) => !message.thread_ts && isInRange(message, args)).reverse(), all, args);
  }),

  'conversations.replies': method({ ...listing, ts: z.string() }, (slack, args) => {
    const all = lasting(slack, args.channel);
    const thread = threadAt(slack, args.channel, args.ts);
    // The first message of a thread comes back whatever the range.
    const matches = all.filter((one) => one.ts === thread || (one.thread_ts === thread && isInRange(one, args)));
    return pageOf(matches, all, args);
  }),
};
