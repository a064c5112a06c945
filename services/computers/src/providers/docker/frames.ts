export const STDOUT = 1;
const HEADER_BYTES = 8;

/** Splits a container's output, reading no faster than it is used. A header names the channel and gives the length. */
export async function* framesOf(output: AsyncIterable<Buffer>): AsyncIterable<{ channel: number; bytes: Buffer }> {
  let rest = Buffer.alloc(0);
  for await (const chunk of output) {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + rest.readUInt32BE(4);
      if (rest.length < end) break;
      yield { channel: rest.readUInt8(0), bytes: rest.subarray(HEADER_BYTES, end) };
      rest = rest.subarray(end);
    }
  }
}
