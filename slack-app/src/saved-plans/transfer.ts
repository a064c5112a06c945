import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { BeginUpload, Refusal, type PlanFile } from '#contracts';
import { Blobs, type Context } from '#eventing';
import { describeFile, sourceOf } from '../files/describe-file.js';
import { download } from '../files/download.js';
import { withRetries } from '../files/file-host.js';
import { uploads } from '../files/upload.js';
import { Uploader } from '../files/uploader.js';
import { Outbox } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';
import { fileNameOf, readPlanFile, writePlanFile } from './plan-file.js';

const PATIENCE_MS = 30_000;

const explained =
  (lead: string) =>
  (error: unknown): never => {
    throw error instanceof Refusal ? new Refusal(error.code, `${lead}: ${error.message}.`) : error;
  };

export async function fetchPlanFile(fileId: string, { get }: Context): Promise<PlanFile> {
  const [slack, signal] = [get(Slack), AbortSignal.timeout(PATIENCE_MS)];
  const bytes = await withRetries(signal, async () =>
    download(sourceOf(await describeFile(slack, fileId)), { ...slack.settings, signal }),
  ).catch(explained('I could not read the file'));
  return readPlanFile(bytes);
}

/** To the person's DM, since a channel may have readers who are not members. Gives the file's name. */
export async function sendPlanFile(
  { file, title, projectId }: { file: PlanFile; title: string; projectId: string },
  person: string,
  { get, store }: Context,
): Promise<string> {
  const id = randomUUID();
  const parcel = { turnId: id, id, blob: `${projectId}/uploads/${id}`, name: fileNameOf(title) };
  await get(Blobs).put(parcel.blob, Readable.from([writePlanFile(file)]));
  try {
    await store.run(uploads, new BeginUpload(id, { id }, `begin-${id}`));
    const to = await get(Outbox).directTo(person);
    await get(Uploader).uploadOnce(parcel, to).catch(explained('The file was not sent'));
  } finally {
    await get(Blobs).delete(parcel.blob);
  }
  return parcel.name;
}
