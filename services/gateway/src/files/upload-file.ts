import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { FailUpload, FindUpload, MAX_FILE_BYTES, textOwnerOf, TOO_LARGE, WantUpload, type Upload } from '#contracts';
import { Blobs, Live } from '#eventing';
import { safeFileName } from '#worker-protocol';
import type { Caller } from '../tools/tool.js';

const WAIT_MS = 120_000;
const RECHECK_MS = 2000;

/** By the worker's code. The log takes none of a computer's own words. */
const PROBLEMS = new Map([
  ['missing', 'there is no such file'],
  ['not-a-file', 'it is a folder or a device, not a file'],
  ['too-large', TOO_LARGE],
]);

function problemWith(bytes: Buffer, code: string | undefined): string | undefined {
  if (code !== undefined) return PROBLEMS.get(code) ?? 'it cannot be read';
  if (!bytes.length) return 'it is empty, and Slack takes no empty file';
  return bytes.length > MAX_FILE_BYTES ? TOO_LARGE : undefined;
}

const find = ({ turn, callId, send }: Caller): Promise<Upload | undefined> =>
  send(new FindUpload({ turnId: turn.id, id: callId }));

async function begin(path: string, caller: Caller): Promise<void> {
  const { turn, callId: id, part, send, texts, get } = caller;
  const owner = textOwnerOf(turn.agent);
  const file = { id, turn, name: await texts.put(owner, `file-${id}`, safeFileName(posix.basename(path))) };
  const bytes = Buffer.from(part?.bytes ?? '', 'base64');
  const reason = problemWith(bytes, part?.problem);
  if (reason) return void (await send(new FailUpload(turn.id, { ...file, reason }, id)));

  const blob = `${owner}/uploads/${id}`;
  await get(Blobs).put(blob, Readable.from([bytes]));
  try {
    await send(new WantUpload(turn.id, { ...file, blob }, id));
  } finally {
    // One that is over the turn's limit is never carried out, which is what would delete it.
    if ((await find(caller))?.status !== 'wanted') await get(Blobs).delete(blob);
  }
}

async function outcomeOf(caller: Caller): Promise<Upload | undefined> {
  let wake = (): void => undefined;
  const unwatch = caller.get(Live).watch('upload', caller.turn.id, () => wake());
  const timer = setInterval(() => wake(), RECHECK_MS).unref();
  try {
    for (const deadline = Date.now() + WAIT_MS; ;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const upload = await find(caller);
      if (upload?.status !== 'wanted' || Date.now() > deadline) return upload;
      await changed;
    }
  } finally {
    unwatch();
    clearInterval(timer);
  }
}

/** Sends the bytes that came with a call to the turn's thread, once however often the call comes, and waits a while. */
export async function uploadFile(path: string, caller: Caller): Promise<Upload | undefined> {
  if (!(await find(caller))) await begin(path, caller);
  return outcomeOf(caller);
}
