import { z } from 'zod';
import { Id, idFrom, TextRef } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { Thread, Turn } from './turn.js';

/** For one message, and for what one turn sends back. */
export const MAX_FILES = 5;
export const MAX_FILE_BYTES = 10 * 1024 * 1024;
export const TOO_LARGE = 'it is larger than 10 MB';

/** A file on a Slack message. Slack leaves the name out of some. */
export const SharedFile = z.object({ id: z.string().optional(), name: z.string().optional() });
export type SharedFile = z.infer<typeof SharedFile>;

/** A file that came with a prompt: its name in `Blobs`, or why it could not be taken. */
export const Attachment = z.object({ name: z.string(), blob: z.string().optional(), problem: z.string().optional() });
export type Attachment = z.infer<typeof Attachment>;

/** The text that lists a prompt's attachments, as JSON. Any prompt may have one, and its turn then gets those files. */
export function attachmentListOf(prompt: string): { owner: string; id: string; ref: string } {
  const [owner = '', id = ''] = `${prompt}-files`.split('.');
  return { owner, id, ref: `${owner}.${id}` };
}

/** Makes a Slack message's files the attachments of `prompt`, and tells its author of any that are left out. */
export class TakeFiles extends action(
  'slack.take-files',
  z.object({
    thread: Thread,
    ts: z.string().min(1),
    direct: z.boolean(),
    author: Id,
    files: z.array(SharedFile),
    prompt: TextRef,
  }),
  Nothing,
) {}
/** Gives a project its own copy of a bot's attachments, so that each is purged with its owner. Answers with the list. */
export class CopyFiles extends action(
  'slack.copy-files',
  z.object({ projectId: Id, attachments: z.array(Attachment) }),
  z.object({ list: TextRef }),
) {}

interface TextReader {
  find(ref: string): Promise<string | undefined>;
}

export async function attachmentsIn(lists: string[], texts: TextReader): Promise<Attachment[]> {
  const stored = await Promise.all(lists.map((list) => texts.find(list)));
  return stored.flatMap((json) => Attachment.array().parse(JSON.parse(json ?? '[]')));
}

/** Names the text that points to the list of a thread's first message with files, its second, and so on. */
export const threadFilesId = ({ channel, ts }: Thread, place: number): string =>
  idFrom('thread-files', channel, ts, place);

/** The lists of every message with files that an agent of `owner` got in the thread, oldest first. */
export async function listsInThread(owner: string, thread: Thread, texts: TextReader): Promise<string[]> {
  const lists: string[] = [];
  for (;;) {
    const list = await texts.find(`${owner}.${threadFilesId(thread, lists.length)}`);
    if (!list) return lists;
    lists.push(list);
  }
}

const one = z.object({ id: Id });
const named = one.extend({ turn: Turn, name: TextRef });
const wanted = named.extend({ blob: z.string() });
const staged = one.extend({ fileId: z.string() });
/** `reason` is in Adjutant's words, never an agent's. */
const failed = named.extend({ reason: z.string().max(500) });

/** Puts a blob in the turn's thread once, and then deletes the blob. The stream's id is the turn's. */
export class WantUpload extends command('upload.want', wanted) {}
/** For a file of no turn's, which the caller uploads itself. The stream's id is the upload's. */
export class BeginUpload extends command('upload.begin', one) {}
/** Slack has the bytes, and is about to be asked to share them. */
export class StageUpload extends command('upload.stage', staged) {}
export class RecordUpload extends command('upload.record', one) {}
/** Also for a file that could not be read, and so was never wanted. The thread is told. */
export class FailUpload extends command('upload.fail', failed) {}
export const UploadEvent = z.discriminatedUnion('type', [
  event('upload.wanted', wanted),
  event('upload.begun', one),
  event('upload.staged', staged),
  event('upload.made', one),
  event('upload.failed', failed),
]);
export type UploadEvent = z.infer<typeof UploadEvent>;

export const Upload = z.object({
  status: z.enum(['wanted', 'made', 'failed']),
  fileId: z.string().optional(),
  reason: z.string().optional(),
});
export type Upload = z.infer<typeof Upload>;

export class FindUpload extends query('upload.find', one.extend({ turnId: Id }), Upload.optional()) {}
