import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { SCREENSHOT_MS, type ScreenshotOutcome, type ScreenshotWish } from '#contracts';
import type { Blobs } from '#eventing';
import { MAX_SCREENSHOT_BYTES, type ScreenshotOrder, type ScreenshotPiece } from '#worker-protocol';

const PNG = Buffer.from('89504e470d0a1a0a', 'hex');
const NO_PICTURE: ScreenshotOutcome = { end: 'failed', problem: 'What the computer sent is not a screenshot.' };
const NO_ANSWER: ScreenshotOutcome = { end: 'failed', problem: 'The computer did not answer in time.' };

/** A worker's pieces are large, so a picture takes about 30. */
const MAX_PIECES = 100;

interface Expected {
  picture: Buffer;
  pieces: number;
  settle(outcome: ScreenshotOutcome): void;
}

/** Gets screenshots for people from one worker, and takes no piece that it did not ask for. */
export class Screenshots {
  private readonly expected = new Map<string, Expected>();

  constructor(
    private readonly order: (order: ScreenshotOrder) => void,
    private readonly blobs: Pick<Blobs, 'put'>,
  ) {}

  async take({ blob, driving }: ScreenshotWish): Promise<ScreenshotOutcome> {
    const id = randomUUID();
    const expected: Expected = { picture: Buffer.alloc(0), pieces: 0, settle: () => undefined };
    const deadline = setTimeout(() => expected.settle(NO_ANSWER), SCREENSHOT_MS).unref();
    const outcome = await new Promise<ScreenshotOutcome>((settle) => {
      this.expected.set(id, Object.assign(expected, { settle }));
      this.order({ type: 'screenshot', id, driving });
    });
    clearTimeout(deadline);
    this.expected.delete(id);
    if (outcome.end !== 'taken') return outcome;
    if (!expected.picture.subarray(0, PNG.length).equals(PNG)) return NO_PICTURE;
    await this.blobs.put(blob, Readable.from([expected.picture]));
    return outcome;
  }

  receive({ id, data, end, problem }: ScreenshotPiece): void {
    const expected = this.expected.get(id);
    if (!expected) return;
    expected.picture = Buffer.concat([expected.picture, Buffer.from(data, 'base64')]);
    if (expected.picture.length > MAX_SCREENSHOT_BYTES || ++expected.pieces > MAX_PIECES) expected.settle(NO_PICTURE);
    else if (end) expected.settle({ end, problem });
  }
}
