import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Attachment, attachmentListOf, CopyFiles, idFrom, MAX_FILES, Refusal, TakeFiles } from '#contracts';
import { threadFilesId, type SharedFile } from '#contracts';
import { Blobs, handler, Locks, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { filesLeftOut } from '../cards/files.js';
import { tellAuthor } from '../inbox/tell-author.js';
import { Slack } from '../slack/slack.js';
import { describeFile, NOT_SHARED, sourceOf } from './describe-file.js';
import { download } from './download.js';
import { fileProblem, withRetries } from './file-host.js';
import { QUOTA_MB, roomFor } from './quota.js';

const log = logger('slack');

/** The caller waits a minute for an answer. */
const PATIENCE_MS = 45_000;

const UNNAMED = 'unnamed file';
const TOO_MANY = `I take ${MAX_FILES} files from a message. Send it in another`;
const NO_LONGER_KEPT = 'my copy has been deleted to make room. Send it again';
const NO_ROOM = `this bot or project has been sent ${QUOTA_MB} MB of files within a day. Send it tomorrow`;
const NO_ANSWER = 'Slack did not hand it over, though I tried several times. Send it again';

async function fetchFile(
  { id, name }: SharedFile,
  slack: Slack,
): Promise<{ name: string; bytes?: Buffer; problem?: string }> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  let label = name;
  try {
    if (!id) throw fileProblem(NOT_SHARED);
    const file = await withRetries(signal, () => describeFile(slack, id));
    label ||= file.name ?? undefined;
    const source = sourceOf(file);
    const bytes = await withRetries(signal, () => download(source, { ...slack.settings, signal }));
    return { name: label || UNNAMED, bytes };
  } catch (error) {
    // A shutdown is not the file's fault, and the message is delivered again after it.
    slack.closed.throwIfAborted();
    if (!(error instanceof Refusal)) log.warn({ file: id }, `A file could not be fetched: ${messageOf(error)}`);
    return { name: label || UNNAMED, problem: error instanceof Refusal ? error.message : NO_ANSWER };
  }
}

const leftOut = ({ name = UNNAMED }: SharedFile, problem: string): Attachment => ({ name, problem });

/** To be called for one file at a time for each bot or project, so that two cannot take the same room. */
async function keep(owner: string, blob: string, bytes: Buffer, blobs: Blobs): Promise<boolean> {
  const dropped = roomFor(bytes.length, await blobs.list(owner), new Date());
  if (!dropped) return false;
  for (const name of dropped) await blobs.delete(name);
  await blobs.put(blob, Readable.from(bytes.length ? [bytes] : []));
  return true;
}

async function take(file: SharedFile, owner: string, place: string, { get }: Context): Promise<Attachment> {
  const { bytes, ...attachment } = await fetchFile(file, get(Slack));
  if (!bytes) return attachment;
  const blob = `${owner}/${place}`;
  const isKept = await get(Locks).inTurn(`files ${owner}`, () => keep(owner, blob, bytes, get(Blobs)));
  return isKept ? { ...attachment, blob } : leftOut(attachment, NO_ROOM);
}

async function attach({ files, prompt }: TakeFiles['data'], context: Context): Promise<Attachment[]> {
  const { owner, id, ref } = attachmentListOf(prompt);
  const stored = await context.texts.find(ref);
  if (stored) return Attachment.array().parse(JSON.parse(stored));
  const takeOne = async (file: SharedFile, index: number): Promise<Attachment> =>
    index < MAX_FILES ? take(file, owner, `${id}/${index}`, context) : leftOut(file, TOO_MANY);
  const attachments = await Promise.all(files.map(takeOne));
  await context.texts.put(owner, id, JSON.stringify(attachments));
  return attachments;
}

/** The first text under an id stays, so this takes the first free place, or finds the one that it took before. */
async function noteInThread({ thread, prompt }: TakeFiles['data'], { texts }: Context): Promise<void> {
  const { owner, ref } = attachmentListOf(prompt);
  let place = 0;
  while ((await texts.find(await texts.put(owner, threadFilesId(thread, place), ref))) !== ref) place++;
}

async function copy(file: Attachment, owner: string, get: Context['get']): Promise<Attachment> {
  if (!file.blob) return file;
  const blobs = get(Blobs);
  const content = await blobs.get(file.blob);
  if (!content) return leftOut(file, NO_LONGER_KEPT);
  const [blob, bytes] = [`${owner}/copy-${idFrom(file.blob)}`, await buffer(content)];
  const isKept = await get(Locks).inTurn(`files ${owner}`, () => keep(owner, blob, bytes, blobs));
  return isKept ? { ...file, blob } : leftOut(file, NO_ROOM);
}

export const copyFiles = handler(CopyFiles, async ({ data: { projectId, attachments } }, { get, texts }) => {
  const copies: Attachment[] = [];
  for (const file of attachments) {
    const copied = await copy(file, projectId, get);
    if (file.blob && !copied.blob) throw new Refusal('not-copied', `${file.name} cannot go along: ${copied.problem}.`);
    copies.push(copied);
  }
  const list = JSON.stringify(copies);
  return { list: await texts.put(projectId, idFrom('files', list), list) };
});

export const takeFiles = handler(TakeFiles, async ({ data }, context) => {
  const words = filesLeftOut(await attach(data, context));
  await noteInThread(data, context);
  if (words) await tellAuthor(data, 'files', words, context);
  return {};
});
