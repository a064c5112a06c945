import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Refusal } from '#contracts';
import { rfb } from '../../../../test/support/rfb.js';
import { InputFilter } from './input-filter.js';
import { MAX_PASTE_BYTES } from './rfb-reader.js';

const SEEDED = { seed: 5900, numRuns: 300 };

function filterFor(role) {
  const filter = new InputFilter();
  filter.pass(rfb.handshake());
  if (role === 'driver') filter.letDrive();
  return filter;
}

const blob = (maxLength) => fc.uint8Array({ maxLength }).map((array) => Buffer.from(array));
const small = fc.nat(2000);
const look = fc.oneof(
  fc.constantFrom(rfb.pixelFormat(), rfb.continuous()),
  fc.array(fc.integer({ min: -300, max: 50 })).map(rfb.encodings),
  fc.tuple(small, small).map(([width, height]) => rfb.update(width, height)),
  blob(64).map(rfb.fence),
);
const input = fc.oneof(
  fc.constantFrom(rfb.power(), rfb.offerPaste(), rfb.resize(640, 480)),
  fc.tuple(small, fc.boolean()).map(([symbol, down]) => rfb.key(symbol, down)),
  fc.tuple(small, fc.nat(200), fc.boolean()).map(([symbol, code, down]) => rfb.extendedKey(symbol, code, down)),
  fc.tuple(small, small, fc.nat(255)).map(([x, y, buttons]) => rfb.pointer(x, y, buttons)),
  blob(300).map(rfb.paste),
  blob(300).map(rfb.providePaste),
);
const messages = fc.array(
  fc.oneof(
    look.map((bytes) => ({ bytes, isInput: false })),
    input.map((bytes) => ({ bytes, isInput: true })),
  ),
  { maxLength: 40 },
);
const cuts = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 });
const join = (list) => Buffer.concat(list.map(({ bytes }) => bytes));

function passInPieces(filter, bytes, sizes) {
  const passed = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    passed.push(filter.pass(bytes.subarray(at, (at += sizes[turn % sizes.length]))));
  }
  return Buffer.concat(passed);
}

test("wherever the stream is cut, all of a driver's messages pass, and only a watcher's looks", () => {
  fc.assert(
    fc.property(messages, cuts, (sent, sizes) => {
      expect(passInPieces(filterFor('driver'), join(sent), sizes).equals(join(sent))).toBe(true);
      const watched = passInPieces(new InputFilter(), Buffer.concat([rfb.handshake(), join(sent)]), sizes);
      expect(watched.equals(Buffer.concat([rfb.handshake(), join(sent.filter(({ isInput }) => !isInput))]))).toBe(true);
    }),
    SEEDED,
  );
});

test("a watcher's damaged stream is refused, or passes as nothing but whole looks", () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 5 });
  const outcomes = new Set();
  fc.assert(
    fc.property(messages, damage, cuts, (sent, changes, sizes) => {
      const bytes = join(sent);
      for (const [at, value] of changes) bytes[at % (bytes.length || 1)] = value;
      let passed;
      try {
        passed = passInPieces(filterFor('watcher'), bytes, sizes);
      } catch (error) {
        outcomes.add('refused');
        return void expect(error).toBeInstanceOf(Refusal);
      }
      outcomes.add('passed');
      let at = 0;
      while (at < passed.length) {
        expect([0, 2, 3, 150, 248]).toContain(passed[at]);
        at += { 0: 20, 2: 4 + 4 * passed.readUInt16BE(at + 2), 3: 10, 150: 10, 248: 9 + passed[at + 8] }[passed[at]];
      }
      expect(at).toBe(passed.length);
    }),
    SEEDED,
  );
  expect(outcomes.size).toBe(2);
});

test('a viewer cannot have the screen to itself', () => {
  expect(new InputFilter().pass(rfb.handshake(0))).toEqual(rfb.handshake(1));
});

test('extended mouse buttons are never agreed, since they change the length of a message', () => {
  expect(filterFor('driver').pass(rfb.encodings([7, -316, -258]))).toEqual(rfb.encodings([7, -258]));
});

test.each([
  ['another version', Buffer.from('RFB 003.003\n'), 'RFB 3.8'],
  ['a password', Buffer.from('RFB 003.008\n\x02'), 'security type'],
  ['an unknown message', Buffer.concat([rfb.handshake(), Buffer.of(99)]), 'type 99'],
  ['audio', Buffer.concat([rfb.handshake(), Buffer.of(255, 1), Buffer.alloc(10)]), 'type 255.1'],
])('%s is refused', (_name, bytes, why) => {
  expect(() => new InputFilter().pass(bytes)).toThrow(why);
});

test.each(['driver', 'watcher'])("a %s's paste may hold 1 MB, compressed or not", (role) => {
  for (const form of [rfb.paste, rfb.providePaste]) {
    const most = form(Buffer.alloc(MAX_PASTE_BYTES, 'a'));
    expect(filterFor(role).pass(most)).toHaveLength(role === 'driver' ? most.length : 0);
    // A plain one is refused at its head, before any of it is held.
    const over = form(Buffer.alloc(MAX_PASTE_BYTES + 1, 'a')).subarray(0, 4000);
    expect(() => filterFor(role).pass(over)).toThrow('1 MB');
  }
});

test('handing back lets go of what is held, and drops a message that was still arriving', () => {
  const filter = filterFor('driver');
  const late = rfb.key(0x62, true);
  const held = [rfb.key(0xffe3, true), rfb.extendedKey(0x41, 30, true), rfb.pointer(1, 2, 1), rfb.pointer(5, 6, 1)];
  const tapped = [rfb.extendedKey(0x53, 31, true), rfb.extendedKey(0x73, 31, false)];
  filter.pass(Buffer.concat([...held, ...tapped, late.subarray(0, 3)]));
  expect(filter.stopDriving()).toEqual(
    Buffer.concat([rfb.pointer(5, 6), rfb.extendedKey(0x41, 30, false), rfb.key(0xffe3, false)]),
  );
  expect(filter.pass(late.subarray(3))).toHaveLength(0);
  expect(filter.stopDriving()).toHaveLength(0);
});

test('a driver cannot hold keys without end', () => {
  const keys = Array.from({ length: 300 }, (_one, symbol) => rfb.key(symbol, true));
  expect(() => filterFor('driver').pass(Buffer.concat(keys))).toThrow('too many keys');
});
