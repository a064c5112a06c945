import { constants, inflateSync } from 'node:zlib';
import { Refusal } from '#contracts';

export const MAX_PASTE_BYTES = 1024 * 1024;

/** Only a `look` changes nothing on the computer. A `control` is the clipboard, a resize or the power. */
export type ViewerMessage = { bytes: Buffer } & (
  { kind: 'look' | 'pointer' | 'control' } | { kind: 'key'; key: string; down: boolean }
);

const VERSION = 'RFB 003.008\n';
const NO_SECURITY = 1;
const SHARED = Buffer.of(1);
const HANDSHAKE = [VERSION.length, 1, 1];

const TYPE = { encodings: 2, key: 4, pointer: 5, clipboard: 6, power: 250, resize: 251, qemu: 255 };
const QEMU_KEY = 0;
const EXTENDED_MOUSE_BUTTONS = -316;
const PROVIDES_TEXT = 1 << 28;
const LISTS_CAPABILITIES = 1 << 24;
/** An extended paste has a length before it and a zero after. */
const PASTE_FRAMING = 5;

const refuse = (what: string): Refusal => new Refusal('bad-rfb', `The screen was closed: the viewer sent ${what}.`);
const tooLong = (): Refusal => new Refusal('paste-too-long', 'The screen was closed: a paste may hold 1 MB at most.');

function pasteLength(head: Buffer): number {
  // A negative length marks the extended form.
  const length = Math.abs(head.readInt32BE(4));
  if (length > MAX_PASTE_BYTES) throw tooLong();
  return length;
}

/** Every message that noVNC sends: the length of its head, and of what that says will follow. */
const SHAPES = new Map<number, { head: number; rest?(head: Buffer): number }>([
  [0, { head: 20 }], // SetPixelFormat
  [TYPE.encodings, { head: 4, rest: (head) => 4 * head.readUInt16BE(2) }],
  [3, { head: 10 }], // FramebufferUpdateRequest
  [TYPE.key, { head: 8 }],
  [TYPE.pointer, { head: 6 }],
  [TYPE.clipboard, { head: 8, rest: pasteLength }],
  [150, { head: 10 }], // EnableContinuousUpdates
  [248, { head: 9, rest: (head) => head.readUInt8(8) }], // Fence
  [TYPE.power, { head: 4 }],
  [TYPE.resize, { head: 8, rest: (head) => 16 * head.readUInt8(6) }],
  [TYPE.qemu, { head: 12 }],
]);

/** How many bytes the next message takes, as far as these show. */
function lengthOf(bytes: Buffer): number {
  if (!bytes.length) return 1;
  const shape = SHAPES.get(bytes.readUInt8(0));
  if (!shape) throw refuse(`a message of the unknown type ${bytes[0]}`);
  return shape.head + (bytes.length < shape.head ? 0 : (shape.rest?.(bytes) ?? 0));
}

/** Extended buttons would lengthen pointer messages, and the server would then cut the stream in other places. */
function withoutExtendedButtons(bytes: Buffer): Buffer {
  const asked = Array.from({ length: bytes.readUInt16BE(2) }, (_one, at) => bytes.subarray(4 + 4 * at, 8 + 4 * at));
  const kept = asked.filter((encoding) => encoding.readInt32BE() !== EXTENDED_MOUSE_BUTTONS);
  return Buffer.concat([Buffer.of(TYPE.encodings, 0, kept.length >> 8, kept.length & 0xff), ...kept]);
}

/** An extended paste is compressed, so its length on the wire says little. */
function checkPaste(bytes: Buffer): void {
  if (bytes.readInt32BE(4) >= 0) return;
  if (bytes.length < 12) throw refuse('a clipboard message with no flags');
  if ((bytes.readUInt32BE(8) & (PROVIDES_TEXT | LISTS_CAPABILITIES)) !== PROVIDES_TEXT) return;
  try {
    const maxOutputLength = MAX_PASTE_BYTES + PASTE_FRAMING;
    inflateSync(bytes.subarray(12), { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    throw (error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE' ? tooLong() : refuse('a damaged paste');
  }
}

function messageOf(bytes: Buffer): ViewerMessage {
  switch (bytes[0]) {
    case TYPE.key:
      return { kind: 'key', bytes, key: `symbol ${bytes.readUInt32BE(4)}`, down: bytes[1] !== 0 };
    case TYPE.qemu: {
      if (bytes[1] !== QEMU_KEY) throw refuse(`a message of the unknown type 255.${bytes[1]}`);
      const code = bytes.readUInt32BE(8);
      const key = code ? `code ${code}` : `symbol ${bytes.readUInt32BE(4)}`;
      return { kind: 'key', bytes, key, down: bytes.readUInt16BE(2) !== 0 };
    }
    case TYPE.pointer:
      return { kind: 'pointer', bytes };
    case TYPE.clipboard:
      checkPaste(bytes);
      return { kind: 'control', bytes };
    case TYPE.power:
    case TYPE.resize:
      return { kind: 'control', bytes };
    default:
      return { kind: 'look', bytes: bytes[0] === TYPE.encodings ? withoutExtendedButtons(bytes) : bytes };
  }
}

function handshakeStep(step: number, bytes: Buffer): ViewerMessage {
  if (step === 0 && bytes.toString('latin1') !== VERSION) throw refuse('a version other than RFB 3.8');
  if (step === 1 && bytes[0] !== NO_SECURITY) throw refuse('a security type other than None');
  // A viewer that asked for the screen to itself would throw the others out.
  return { kind: 'look', bytes: step === 2 ? SHARED : bytes };
}

/** Cuts what a viewer sends into messages, wherever its pieces end. It throws a `Refusal` at the first it cannot take. */
export class RfbReader {
  private step = 0;
  private pieces: Buffer[] = [];
  private held = 0;
  private needed = 1;

  get hasShakenHands(): boolean {
    return this.step === HANDSHAKE.length;
  }

  read(piece: Buffer): ViewerMessage[] {
    this.pieces.push(piece);
    this.held += piece.length;
    if (this.held < this.needed) return [];
    const messages: ViewerMessage[] = [];
    let rest = Buffer.concat(this.pieces);
    while ((this.needed = HANDSHAKE[this.step] ?? lengthOf(rest)) <= rest.length) {
      const bytes = rest.subarray(0, this.needed);
      rest = rest.subarray(this.needed);
      messages.push(this.hasShakenHands ? messageOf(bytes) : handshakeStep(this.step++, bytes));
    }
    [this.pieces, this.held] = [[rest], rest.length];
    return messages;
  }
}
