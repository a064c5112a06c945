import { randomBytes } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import type { PlaygroundClient } from './playground.js';

export type TestFile = { name: string; content?: string | Buffer; [option: string]: unknown };

export const addFile = async (slack: PlaygroundClient, { content = 'hello', ...file }: TestFile, user = 'ada') =>
  (
    await slack.post<{ id: string }>('/slack/files', {
      user,
      ...file,
      content: Buffer.from(content).toString('base64'),
    })
  ).id;

/** Sends a message with files, each new or given by its id. */
export async function share(slack: PlaygroundClient, text: string, given: (TestFile | string)[], where = {}) {
  const message = { user: 'ada', channel: 'dm-ada', text, ...where };
  const files = await Promise.all(
    given.map(async (file) => (typeof file === 'string' ? file : addFile(slack, file, message.user))),
  );
  return slack.post<{ channel: string; ts: string }>('/slack/messages', { ...message, files });
}

export const bytesOf = async ({ url }: PlaygroundClient, { id }: { id: string }) =>
  Buffer.from(await (await fetch(`${url}/control/slack/files/${id}`)).arrayBuffer());

/** A square of grey noise, which takes a byte a pixel. */
export function png(side = 16) {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const rows = randomBytes((side + 1) * side);
  for (let at = 0; at < rows.length; at += side + 1) rows[at] = 0;
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([word(side), word(side), Buffer.from([8, 0, 0, 0, 0])])),
    chunk('IDAT', deflateSync(rows, { level: 0 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
