import { createReadStream, createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '#contracts';
import { parsePush, type PushRequest } from './packets.js';

const MAX_COMMAND_BYTES = 1024 * 1024;

export interface PushBody extends PushRequest {
  file: string;
  /** How many bytes came. Those past the limit are not in the file. */
  size: number;
}

/** Reads to the end even past the limit, since git listens to no answer before it has sent everything. */
export async function readPushBody(request: IncomingMessage, file: string, maxBytes: number): Promise<PushBody> {
  if ((request.headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new Refusal('invalid', 'A push must not have a content encoding.');
  }
  let size = 0;
  async function* upToLimit(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      if (size <= maxBytes) yield chunk;
      size += chunk.length;
    }
  }
  await pipeline(request, upToLimit, createWriteStream(file));
  return { ...parsePush(await buffer(createReadStream(file, { end: MAX_COMMAND_BYTES - 1 }))), file, size };
}
