export const STDOUT = 1;
const HEADER_BYTES = 8;

interface Frame {
  channel: number;
  bytes: Buffer;
}

/** The engine frames each piece of a container's output. A header names the channel and gives the length. */
function split(output: Buffer): { frames: Frame[]; rest: Buffer } {
  const frames: Frame[] = [];
  let rest = output;
  while (rest.length >= HEADER_BYTES) {
    const end = HEADER_BYTES + rest.readUInt32BE(4);
    if (rest.length < end) break;
    frames.push({ channel: rest.readUInt8(0), bytes: rest.subarray(HEADER_BYTES, end) });
    rest = rest.subarray(end);
  }
  return { frames, rest };
}

/** Reads no faster than it is used. */
export async function* framesOf(output: AsyncIterable<Buffer>): AsyncIterable<Frame> {
  let unread: Buffer = Buffer.alloc(0);
  for await (const chunk of output) {
    const { frames, rest } = split(Buffer.concat([unread, chunk]));
    unread = rest;
    yield* frames;
  }
}

/** Both channels, with what there is of a last frame that was cut short. */
export function textOfLog(log: Buffer): string {
  const { frames, rest } = split(log);
  return Buffer.concat([...frames.map(({ bytes }) => bytes), rest.subarray(HEADER_BYTES)]).toString();
}
