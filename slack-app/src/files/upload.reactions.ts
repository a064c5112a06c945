import { FailUpload, idFrom, Refusal, type Destination, type Turn } from '#contracts';
import { Blobs, type Context, type Recorded } from '#eventing';
import { logger, messageOf } from '#platform';
import { fileNotSent } from '../cards/files.js';
import { notice } from '../cards/notices.js';
import { Outbox } from '../outbox/outbox.js';
import { Replies } from '../replies/replies.js';
import { voiceOf } from '../replies/speaker.js';
import { Slack } from '../slack/slack.js';
import { TaskCards } from '../tasks/task-cards.js';
import { uploads } from './upload.js';
import { Uploader } from './uploader.js';

const log = logger('slack');

const NO_ANSWER = 'Slack did not confirm it, though I tried several times';

/** What the agent said before is posted first, so that the thread reads in order. */
async function placeAfterReply(turn: Turn, context: Context): Promise<Destination> {
  const { get } = context;
  await get(Replies).catchUp(turn);
  return { ...(await get(TaskCards).audienceOf(turn)), ...(await voiceOf(turn.agent, context)) };
}

export async function uploadFile({ data }: Recorded<'upload.wanted'>, context: Context): Promise<void> {
  const { get, store, texts } = context;
  const { id, turn, blob } = data;
  const parcel = { turnId: turn.id, id, blob, name: await texts.read(data.name) };
  const to = await placeAfterReply(turn, context);
  try {
    await get(Uploader).uploadOnce(parcel, to);
  } catch (error) {
    get(Slack).closed.throwIfAborted();
    log.info({ turnId: turn.id }, `A file could not be uploaded: ${messageOf(error)}`);
    const reason = error instanceof Refusal ? error.message : NO_ANSWER;
    await store.run(uploads, new FailUpload(turn.id, { ...data, reason }, `fail-${id}`));
  }
  await get(Blobs).delete(blob);
}

export async function tellOfFailedUpload({ data }: Recorded<'upload.failed'>, context: Context): Promise<void> {
  const words = fileNotSent(await context.texts.read(data.name), data.reason);
  const to = await placeAfterReply(data.turn, context);
  await context.get(Outbox).postOnce(idFrom('upload-failed', data.id), to, [notice(words)]);
}
