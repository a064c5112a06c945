import { Router } from 'express';
import { z } from 'zod';
import { HttpError } from '../../http-error.js';
import { channelOf } from '../api/method.js';
import { endStreams } from '../api/streams.js';
import { APP, CHANNELS, isMember, PEOPLE, type Channel, type Person } from '../directory.js';
import { existingFile } from '../files/controls.js';
import { onWire, shown, type Message } from '../message.js';
import type { Session, Workspace } from '../workspace.js';
import { actionFor, buttonChoice, channel, missing, user } from './fields.js';

export interface Overview {
  app: { user: string; name: string };
  people: Person[];
  channels: Channel[];
  sessions: Session[];
  connections: number;
  /** How many connections were ever opened, so that a reconnect can be told from no change. */
  opened: number;
  unacked: number;
}

const text = z.string().max(40_000);
const newMessage = z
  .object({
    user,
    channel,
    text,
    thread_ts: z.string().optional(),
    attachments: z.array(z.looseObject({})).optional(),
    files: z.array(z.string()).max(10).default([]),
  })
  .refine(({ text, attachments, files }) => text.trim() || attachments?.length || files.length, {
    path: ['text'],
    error: 'is empty',
  });
const address = { user, channel, ts: z.string() };

export function chatControls(slack: Workspace): Router {
  const router = Router();
  const threadOf = (channel: string, ts: string): string =>
    slack.messages.threadOf(channel, ts) ?? missing(`There is no thread ${ts} in ${channel}.`);
  const messageAt = ({ channel, ts }: { channel: string; ts: string }): Message =>
    slack.messages.find(channel, ts) ?? missing(`There is no message ${ts} in ${channel}.`);

  router.get('/', (_request, response) => {
    response.json({
      app: { user: APP.user, name: APP.name },
      people: PEOPLE,
      channels: CHANNELS,
      sessions: slack.sessions.all(),
      connections: slack.sockets.count,
      opened: slack.sockets.opened,
      unacked: slack.events.unacked,
    } satisfies Overview);
  });

  router.get('/messages', (request, response) => {
    const query = z.object({ channel: channel.optional() }).parse(request.query);
    const messages = query.channel ? slack.messages.inChannel(query.channel) : slack.messages.all();
    response.json({ messages: messages.map(shown) });
  });

  router.post('/messages', (request, response) => {
    const draft = newMessage.parse(request.body);
    if (!isMember(channelOf(draft.channel), draft.user)) {
      throw new HttpError(403, `${draft.user} is not in ${draft.channel}.`);
    }
    const thread_ts = draft.thread_ts ? threadOf(draft.channel, draft.thread_ts) : undefined;
    const files = draft.files.map((id) => slack.files.onMessage(existingFile(slack, id)));
    const { channel, ts } = slack.messages.post({ ...draft, thread_ts, files: files.length ? files : undefined });
    response.json({ channel, ts });
  });

  router.post('/edits', (request, response) => {
    const edit = z.object({ ...address, text: text.min(1) }).parse(request.body);
    const message = messageAt(edit);
    if (message.user !== edit.user) throw new HttpError(403, `${edit.user} did not write that message.`);
    slack.messages.edit(message, { text: edit.text, edited: { user: edit.user, ts: slack.messages.nextTs() } });
    response.json({ ok: true });
  });

  // Delivered whoever clicks: refusing the wrong person is the app's job.
  router.post('/clicks', async (request, response) => {
    const click = buttonChoice.extend(address).parse(request.body);
    const message = messageAt(click);
    const { channel, ts, thread_ts, ephemeral_to } = message;
    await slack.interactions.send(click.user, {
      type: 'block_actions',
      actions: [actionFor(message.blocks, click, slack.messages.nextTs())],
      container: { type: 'message', channel_id: channel, message_ts: ts, thread_ts, is_ephemeral: !!ephemeral_to },
      channel: { id: channel, name: channelOf(channel).user ? 'directmessage' : channel },
      message: ephemeral_to ? undefined : onWire(message),
      state: { values: {} },
      response_url: slack.interactions.issueResponseUrl({ user: click.user, channel, ts }),
    });
    response.json({ ok: true });
  });

  router.post('/stops', (request, response) => {
    const stop = z.object({ user, channel, thread_ts: z.string() }).parse(request.body);
    const thread_ts = threadOf(stop.channel, stop.thread_ts);
    if (slack.sessions.get(thread_ts)?.status !== 'processing') missing('That thread shows no stop button.');
    const replies = slack.messages.inChannel(stop.channel).filter((message) => message.thread_ts === thread_ts);
    const streaming_message_ts = endStreams(slack, replies);
    const event_ts = slack.messages.nextTs();
    slack.events.publish({ type: 'agent_session_stopped', ...stop, thread_ts, streaming_message_ts, event_ts });
    response.json({ ok: true });
  });

  return router;
}
