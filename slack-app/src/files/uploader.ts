import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { RecordUpload, StageUpload, type Destination } from '#contracts';
import { Blobs, EventStore } from '#eventing';
import { authorOf } from '../outbox/author.js';
import { refusalOf } from '../slack/failures.js';
import { Slack } from '../slack/slack.js';
import { fileProblem, isFileHost, unlessBusy, withRetries } from './file-host.js';
import { uploads } from './upload.js';

const SEND_MS = 60_000;
const SHARING_MS = 2000;

const Slot = z.object({ upload_url: z.string(), file_id: z.string() });
const Places = z.record(z.string(), z.unknown()).optional();
const Shared = z.object({ file: z.object({ shares: z.object({ public: Places, private: Places }).optional() }) });

interface Parcel {
  turnId: string;
  id: string;
  blob: string;
  name: string;
}

function explain(error: unknown): never {
  const code = refusalOf(error);
  if (code !== 'missing_scope') throw code ? fileProblem(`Slack refused it (${code.slice(0, 100)})`) : error;
  throw fileProblem('the Slack app lacks the files:write scope. Ask whoever runs Adjutant to add it and reinstall');
}

/** Puts a wanted blob in a thread once, however often it is asked to. Callers take turns for any one upload. */
@Injectable()
export class Uploader {
  constructor(
    private readonly slack: Slack,
    private readonly store: EventStore,
    private readonly blobs: Blobs,
  ) {}

  /** A refusal says why the file will not arrive. */
  async uploadOnce(parcel: Parcel, to: Destination): Promise<void> {
    const { turnId, id } = parcel;
    await withRetries(this.slack.closed, async () => {
      const upload = (await this.store.load(uploads, turnId))?.[id];
      if (upload?.status !== 'wanted') return;
      if (upload.fileId) await this.shareAgain(upload.fileId, parcel, to).catch(explain);
      else await this.share(await this.stage(parcel).catch(explain), parcel, to).catch(explain);
      await this.store.run(uploads, new RecordUpload(turnId, { id }, `made-${id}`));
    });
  }

  /** For a block to show. It makes no message, so a repeat is harmless. Gives the file's id. */
  async uploadUnshared(name: string, body: Buffer<ArrayBuffer>): Promise<string> {
    const id = await this.send(name, body).catch(explain);
    await this.slack.call(({ files }) => files.completeUploadExternal({ files: [{ id, title: name }] })).catch(explain);
    return id;
  }

  /** Nobody sees bytes that were never shared, so this is safe to repeat until the file's id is recorded. */
  private async stage({ turnId, id, blob, name }: Parcel): Promise<string> {
    const content = await this.blobs.get(blob);
    if (!content) throw fileProblem('it has been deleted');
    const fileId = await this.send(name, await buffer(content));
    await this.store.run(uploads, new StageUpload(turnId, { id, fileId }, `stage-${id}`));
    return fileId;
  }

  private async send(name: string, body: Buffer<ArrayBuffer>): Promise<string> {
    const { upload_url, file_id: fileId } = Slot.parse(
      await this.slack.call(({ files }) => files.getUploadURLExternal({ filename: name, length: body.length })),
    );
    if (!isFileHost(upload_url, this.slack.settings.apiUrl)) throw fileProblem('Slack wanted it sent to another site');
    const signal = AbortSignal.timeout(SEND_MS);
    const response = await unlessBusy(await fetch(upload_url, { method: 'POST', body, redirect: 'manual', signal }));
    await response.body?.cancel();
    if (!response.ok) throw fileProblem(`Slack refused it (${response.status})`);
    return fileId;
  }

  private async share(id: string, { name }: Parcel, to: Destination): Promise<void> {
    // The client's types lack the name and icon, which Slack documents.
    const message = { channel_id: to.channel, thread_ts: to.threadTs, ...authorOf(to) };
    await this.slack.call((client) =>
      client.apiCall('files.completeUploadExternal', { ...message, files: [{ id, title: name }] }),
    );
  }

  /** Slack completes an upload only once, and shares it a moment later. So a no here may mean that it is on its way. */
  private async shareAgain(id: string, parcel: Parcel, to: Destination): Promise<void> {
    if (await this.isShared(id, to)) return;
    await this.share(id, parcel, to).catch(async (error: unknown) => {
      if (!refusalOf(error)) throw error;
      await delay(SHARING_MS, undefined, { signal: this.slack.closed });
      if (!(await this.isShared(id, to))) throw error;
    });
  }

  private async isShared(file: string, { channel }: Destination): Promise<boolean> {
    const answer = await this.slack.ifAllowed(({ files }) => files.info({ file }));
    const shares = answer && Shared.parse(answer).file.shares;
    return channel in { ...shares?.public, ...shares?.private };
  }
}
