import { constants, deflateSync } from 'node:zlib';

const u16 = (value) => Buffer.of(value >> 8, value & 0xff);
const u32 = (value) => Buffer.of(value >>> 24, (value >>> 16) & 0xff, (value >>> 8) & 0xff, value & 0xff);
const bytes = (...parts) => Buffer.concat(parts.map((part) => (typeof part === 'number' ? Buffer.of(part) : part)));
const extended = (flags, body = Buffer.alloc(0)) => bytes(6, 0, 0, 0, u32(-4 - body.length), u32(flags), body);

/** What a viewer sends, laid out as noVNC does. */
export const rfb = {
  handshake: (shared = 1) => bytes(Buffer.from('RFB 003.008\n'), 1, shared),
  pixelFormat: () => bytes(0, 0, 0, 0, 32, 24, 0, 1, u16(255), u16(255), u16(255), 0, 8, 16, 0, 0, 0),
  encodings: (list) => bytes(2, 0, u16(list.length), ...list.map(u32)),
  update: (width, height) => bytes(3, 0, u16(0), u16(0), u16(width), u16(height)),
  continuous: () => bytes(150, 1, u16(0), u16(0), u16(1280), u16(800)),
  fence: (payload) => bytes(248, 0, 0, 0, u32(0), payload.length, payload),
  key: (symbol, down) => bytes(4, Number(down), u16(0), u32(symbol)),
  extendedKey: (symbol, code, down) => bytes(255, 0, u16(Number(down)), u32(symbol), u32(code)),
  pointer: (x, y, buttons = 0) => bytes(5, buttons, u16(x), u16(y)),
  paste: (text) => bytes(6, 0, 0, 0, u32(text.length), text),
  offerPaste: () => extended(0x08000001),
  providePaste: (text) =>
    extended(0x10000001, deflateSync(bytes(u32(text.length + 1), text, 0), { finishFlush: constants.Z_FULL_FLUSH })),
  power: () => bytes(250, 0, 1, 2),
  resize: (width, height) =>
    bytes(251, 0, u16(width), u16(height), 1, 0, u32(0), u32(0), u16(width), u16(height), u32(0)),
};
