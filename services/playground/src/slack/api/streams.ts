import { z } from 'zod';
import { MARKDOWN_CHARS, sources, taskStatus, type Block, type TaskCard } from '../block-kit/blocks.js';
import { checkMessageBlocks } from '../block-kit/check.js';
import { chars } from '../block-kit/elements.js';
import type { RichText } from '../block-kit/rich-text.js';
import { findPerson, TEAM } from '../directory.js';
import { FROM_APP, isStreaming, onWire, type Message, type Stream } from '../message.js';
import { refuse } from '../slack-error.js';
import type { Workspace } from '../workspace.js';
import { checkMetadata } from './content.js';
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

const STREAM_MS = 5 * 60_000;
const STREAM_BYTES = 11_000;

const taskText = z.string().max(256).optional();
const taskUpdate = z.object({
  type: z.literal('task_update'),
  id: chars(255),
  title: chars(256),
  status: taskStatus,
  details: taskText,
  output: taskText,
  sources,
});
const chunk = z.discriminatedUnion('type', [
  z.object({ type: z.literal('markdown_text'), text: z.string().max(MARKDOWN_CHARS) }),
  z.object({ type: z.literal('plan_update'), title: chars(256) }),
  z.object({ type: z.literal('blocks'), blocks: z.unknown() }),
  taskUpdate,
]);
type Chunk = z.infer<typeof chunk>;

const addition = { markdown_text: z.string().max(MARKDOWN_CHARS).optional(), chunks: z.array(chunk).optional() };
const onlyAtStop = { blocks: notTaken, metadata: notTaken, session_status: notTaken };
const sessionStatus = z.enum(['processing', 'active', 'suspended', 'closed']);

function chunksOf({ markdown_text, chunks }: { markdown_text?: string; chunks?: Chunk[] }): Chunk[] {
  if (markdown_text && chunks) refuse('cannot_provide_both_markdown_text_and_chunks');
  return markdown_text ? [{ type: 'markdown_text', text: markdown_text }] : (chunks ?? []);
}

const asRichText = (block_id: string, text: string): RichText => ({
  type: 'rich_text',
  block_id,
  elements: [{ type: 'rich_text_section', elements: [{ type: 'text', text }] }],
});

function withTask(tasks: TaskCard[], { id, details, output, ...update }: z.infer<typeof taskUpdate>): TaskCard[] {
  const old = tasks.find(({ task_id }) => task_id === id);
  const task: TaskCard = { ...old, ...update, type: 'task_card', block_id: id, task_id: id };
  if (details) task.details = asRichText('details', details);
  if (output) task.output = asRichText('output', output);
  return old ? tasks.map((other) => (other === old ? task : other)) : [...tasks, task];
}

type Streamed = { text: string; stream: Stream };

function extend(before: Streamed, chunks: Chunk[]): Streamed & { blocks: Block[] } {
  let { text } = before;
  const stream = { ...before.stream };
  for (const chunk of chunks) {
    if (chunk.type === 'markdown_text') text += chunk.text;
    if (chunk.type === 'plan_update') stream.title = chunk.title;
    if (chunk.type === 'task_update') stream.tasks = withTask(stream.tasks, chunk);
    if (chunk.type === 'blocks') stream.blocks = [...stream.blocks, ...checkMessageBlocks(chunk.blocks)];
  }
  if (Buffer.byteLength(text) > STREAM_BYTES) refuse('msg_too_long');
  const { title = '', tasks } = stream;
  const plan: Block[] = title || tasks.length ? [{ type: 'plan', block_id: 'stream-plan', title, tasks }] : [];
  const body: Block[] = text ? [{ type: 'markdown', block_id: 'stream-text', text }] : [];
  return { text, stream, blocks: [...plan, ...body, ...stream.blocks] };
}

function openStream(slack: Workspace, address: { channel: string; ts: string }): Message & Streamed {
  const message = messageAt(slack, address);
  if (!message.stream || !isStreaming(message)) refuse('message_not_in_streaming_state');
  return { ...message, stream: message.stream };
}

/** Ends the open streams among `messages`, as Slack does unasked, and gives their timestamps. */
export function endStreams(slack: Workspace, messages: Message[]): string[] {
  return messages.filter(isStreaming).map((message) => {
    const stream = { ...openStream(slack, message).stream, closesAt: 0 };
    return slack.messages.save({ ...message, stream }).ts;
  });
}

const start = {
  ...addition,
  ...author,
  ...onlyAtStop,
  channel: z.string(),
  thread_ts: z.string(),
  recipient_user_id: z.string().optional(),
  recipient_team_id: z.string().optional(),
  task_display_mode: z.enum(['timeline', 'plan']).optional(),
};

const stop = {
  ...addition,
  ...messageAddress,
  ...noAuthor,
  blocks: z.unknown().optional(),
  metadata: z.unknown().optional(),
  session_status: sessionStatus.optional(),
};

const session = {
  channel_id: z.string(),
  thread_ts: z.string(),
  status: sessionStatus,
  title: chars(200).optional(),
  ...author,
};

export const streamMethods = {
  'chat.startStream': method(start, (slack, args) => {
    const { channel } = args;
    if (!channelOf(channel).user) {
      if (!findPerson(args.recipient_user_id ?? refuse('missing_recipient_user_id'))) refuse('user_not_found');
      if ((args.recipient_team_id ?? refuse('missing_recipient_team_id')) !== TEAM.id) refuse('team_not_found');
    }
    const thread_ts = threadAt(slack, channel, args.thread_ts);
    const empty = { text: '', stream: { closesAt: Date.now() + STREAM_MS, tasks: [], blocks: [] } };
    const content = extend(empty, chunksOf(args));
    const { ts } = slack.messages.post({ ...FROM_APP, ...content, channel, thread_ts, ...authorIn(args) });
    return { channel, ts };
  }),

  'chat.appendStream': method({ ...addition, ...messageAddress, ...noAuthor, ...onlyAtStop }, (slack, args) => {
    const message = openStream(slack, args);
    const chunks = chunksOf(args);
    if (!chunks.length) refuse('no_text');
    slack.messages.save({ ...message, ...extend(message, chunks) });
    return { channel: message.channel, ts: message.ts };
  }),

  'chat.stopStream': method(stop, (slack, args) => {
    const before = openStream(slack, args);
    const { channel, ts, thread_ts = ts } = before;
    const { kept, warnings } = checkMetadata(args.metadata);
    const content = extend(before, [...chunksOf(args), { type: 'blocks', blocks: args.blocks ?? [] }]);
    const message = slack.messages.edit(before, { ...content, ...kept, stream: { ...content.stream, closesAt: 0 } });
    const status = args.session_status;
    if (status) slack.sessions.set(thread_ts, { ...slack.sessions.get(thread_ts), channel, thread_ts, status });
    return { channel, ts, message: onWire(message), ...warnings };
  }),

  'agents.sessions.setStatus': method(session, (slack, { channel_id: channel, status, title, ...args }) => {
    const thread_ts = threadAt(slack, channel, args.thread_ts);
    // A title counts only when the session is made; a custom name or face stays until it is replaced.
    const old = slack.sessions.get(thread_ts) ?? { channel, thread_ts, title, username: undefined };
    const face = authorIn((args.icon_emoji ?? args.icon_url) ? args : old);
    slack.sessions.set(thread_ts, { ...old, ...face, status, username: args.username ?? old.username });
    return {};
  }),
};
