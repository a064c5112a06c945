import { z } from 'zod';
import { author, authorIn, channelOf, method, threadAt } from '../api/method.js';
import { APP } from '../directory.js';
import { FROM_APP } from '../message.js';
import { refuse } from '../slack-error.js';
import type { Workspace } from '../workspace.js';

export const hasScope = ({ scopes }: Workspace, scope: string): boolean => scopes?.includes(scope) ?? true;

const need = (slack: Workspace, scope: string): true => hasScope(slack, scope) || refuse('missing_scope');

function sharesOf(slack: Workspace, id: string): object {
  const shares: Record<string, Record<string, object[]>> = {};
  for (const { channel, ts, thread_ts, files } of slack.messages.all()) {
    if (!files?.some((file) => file.id === id)) continue;
    const places = (shares[channelOf(channel).user ? 'private' : 'public'] ??= {});
    (places[channel] ??= []).push({ ts, thread_ts });
  }
  return shares;
}

const start = { filename: z.string().min(1), length: z.coerce.number().int().positive() };
const completion = {
  files: z.array(z.object({ id: z.string(), title: z.string().optional() })).min(1),
  channel_id: z.string().optional(),
  thread_ts: z.string().optional(),
  initial_comment: z.string().default(''),
  ...author,
};

export const fileMethods = {
  'files.info': method({ file: z.string() }, (slack, args) => {
    need(slack, 'files:read');
    const file = slack.files.find(args.file);
    if (file?.stage === 'deleted') refuse('file_deleted');
    if (file?.stage !== 'complete') return refuse('file_not_found');
    return { file: { ...slack.files.describe(file), shares: sharesOf(slack, file.id) } };
  }),

  'files.getUploadURLExternal': method(start, (slack, { filename: name, length: size }) => {
    need(slack, 'files:write');
    const { id } = slack.files.add({ user: APP.user, name, size, stage: 'awaited' });
    return { file_id: id, upload_url: `${slack.origin}/slack/files-upload/${id}` };
  }),

  'files.completeUploadExternal': method(completion, (slack, args) => {
    need(slack, 'files:write');
    const channel = args.channel_id && channelOf(args.channel_id).id;
    const thread_ts = args.thread_ts && threadAt(slack, channel ?? refuse('channel_not_found'), args.thread_ts);
    // An upload can be completed only once.
    const received = args.files.map(({ id }) => {
      const file = slack.files.find(id);
      return file?.stage === 'received' ? file : refuse('file_not_found');
    });
    const files = received.map((file) => slack.files.describe(slack.files.save({ ...file, stage: 'complete' })));
    const text = args.initial_comment;
    if (channel) slack.messages.post({ ...FROM_APP, ...authorIn(args), channel, thread_ts, text, files });
    return { files: files.map(({ id, title }) => ({ id, title })) };
  }),
};
