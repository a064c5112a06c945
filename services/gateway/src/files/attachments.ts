import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { attachmentListOf, attachmentsIn, isJob, type Attachment, type Turn } from '#contracts';
import { Blobs, type Context } from '#eventing';
import type { BriefFile } from '#worker-protocol';
import { Denial } from '../door/http.js';
import { taskFilesFor } from './task-files.js';

function attachmentsOf(turn: Turn, context: Context): Promise<Attachment[]> {
  if (isJob(turn.agent)) return taskFilesFor(turn, turn.agent, context);
  return attachmentsIn([attachmentListOf(turn.prompt).ref], context.texts);
}

export const filesFor = async (turn: Turn, context: Context): Promise<BriefFile[]> =>
  (await attachmentsOf(turn, context)).map(({ name, problem }) => ({ name, problem }));

/** A computer names only a place in its own turn's list, so it can ask for no other blob. */
export async function serveFile(place: string, response: ServerResponse, turn: Turn, context: Context): Promise<void> {
  const blob = /^\d{1,3}$/.test(place) && (await attachmentsOf(turn, context))[Number(place)]?.blob;
  const content = blob && (await context.get(Blobs).get(blob));
  if (!content) throw new Denial(404, 'This turn has no such file.');
  await pipeline(content, response.writeHead(200, { 'content-type': 'application/octet-stream' }));
}
