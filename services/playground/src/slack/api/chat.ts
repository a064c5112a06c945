import { z } from 'zod';
import { APP, directChannelOf, findPerson, isMember } from '../directory.js';
import { FROM_APP, isStreaming, onWire } from '../message.js';
import { refuse } from '../slack-error.js';
import { checkContent, checkMetadata, contentFields } from './content.js';
import {
  author,
  authorIn,
  channelOf,
  messageAddress,
  messageAt,
  method,
  noAuthor,
  notTaken,
  threadAt,
} from './method.js';

const UPDATE_TEXT_CHARS = 4000;

const metadata = z.unknown().optional();
const post = { ...contentFields, ...author, channel: z.string(), thread_ts: z.string().optional() };
const reaction = { channel: z.string(), timestamp: z.string(), name: z.string() };

export const chatMethods = {
  'chat.postMessage': method({ ...post, metadata }, (slack, args) => {
    const channel = (directChannelOf(args.channel) ?? channelOf(args.channel)).id;
    const { kept, warnings } = checkMetadata(args.metadata);
    const message = slack.messages.post({
      ...FROM_APP,
      ...checkContent(slack, args),
      ...kept,
      channel,
      thread_ts: args.thread_ts ? threadAt(slack, channel, args.thread_ts) : undefined,
      ...authorIn(args),
    });
    return { channel, ts: message.ts, message: onWire(message), ...warnings };
  }),

  'chat.postEphemeral': method({ ...post, user: z.string(), metadata: notTaken }, (slack, args) => {
    const { channel, user } = args;
    if (!findPerson(user)) refuse('user_not_found');
    if (!isMember(channelOf(channel), user)) refuse('user_not_in_channel');
    const thread_ts = args.thread_ts ? threadAt(slack, channel, args.thread_ts) : undefined;
    const draft = {
      ...FROM_APP,
      ...checkContent(slack, args),
      channel,
      thread_ts,
      ...authorIn(args),
      ephemeral_to: user,
    };
    return { message_ts: slack.messages.post(draft).ts };
  }),

  'chat.update': method({ ...contentFields, ...messageAddress, ...noAuthor, metadata }, (slack, args) => {
    const before = messageAt(slack, args);
    if (!before.bot_id) refuse('cant_update_message');
    if (isStreaming(before)) refuse('streaming_state_conflict');
    if ((args.text?.length ?? 0) > UPDATE_TEXT_CHARS) refuse('msg_too_long');
    const { kept, warnings } = checkMetadata(args.metadata);
    const edited = { user: APP.user, ts: slack.messages.nextTs() };
    const message = slack.messages.edit(before, { ...checkContent(slack, args), ...kept, edited });
    const { ts, thread_ts, ...changed } = onWire(message);
    return { channel: message.channel, ts, text: message.text, message: changed, ...warnings };
  }),

  'chat.delete': method(messageAddress, (slack, args) => {
    const message = messageAt(slack, args);
    if (!message.bot_id) refuse('cant_delete_message');
    slack.messages.delete(message);
    return args;
  }),

  'chat.getPermalink': method({ channel: z.string(), message_ts: z.string() }, (slack, { channel, message_ts }) => {
    const { ts, thread_ts = ts } = messageAt(slack, { channel, ts: message_ts });
    return { channel, permalink: `${slack.origin}/#/slack/${channel}/${thread_ts}` };
  }),

  'reactions.add': method(reaction, (slack, { channel, timestamp, name }) => {
    const message = messageAt(slack, { channel, ts: timestamp });
    const { reactions = [] } = message;
    if (!/^[a-z0-9_+'-]+$/.test(name)) refuse('invalid_name');
    if (reactions.some((other) => other.name === name)) refuse('already_reacted');
    slack.messages.save({ ...message, reactions: [...reactions, { name, users: [APP.user], count: 1 }] });
    return {};
  }),

  'reactions.remove': method(reaction, (slack, { channel, timestamp, name }) => {
    const message = messageAt(slack, { channel, ts: timestamp });
    if (!message.reactions?.some((other) => other.name === name)) refuse('no_reaction');
    const left = message.reactions.filter((other) => other.name !== name);
    slack.messages.save({ ...message, reactions: left.length ? left : undefined });
    return {};
  }),
};
