import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Refusal } from '#contracts';
import { fuzz, soupOf } from '../../../../test/support/fuzz.js';
import { FLUSH, packet, parsePush, reportPush } from './packets.js';

const ZERO = '0'.repeat(40);
const sha = fc.option(fc.stringMatching(/^[1-9a-f][0-9a-f]{39}$/), { nil: undefined });
const line = soupOf('refs/heads/', '0000', '0009', ' ', 'shallow ', 'push-options', ZERO).map(
  (text) => `x${Buffer.from(text.replace(/[\0\n]/g, ''))}`,
);
const pushes = fc.record({
  commands: fc.array(fc.record({ ref: line, from: sha, to: sha }), { minLength: 1, maxLength: 4 }),
  options: fc.array(line, { maxLength: 2 }),
  pack: fc.uint8Array({ maxLength: 20 }),
});

function bytesOf({ commands, options, pack }) {
  const wanted = `\0 report-status${options.length ? ' push-options' : ''}`;
  const lines = commands.map(({ ref, from = ZERO, to = ZERO }, index) => `${from} ${to} ${ref}${index ? '' : wanted}`);
  const sections = [lines, ...(options.length ? [options] : [])];
  return Buffer.concat([...sections.flatMap((section) => [...section.map(packet), FLUSH]), pack]);
}

function readOrRefused(bytes) {
  try {
    return parsePush(bytes);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function packetsIn(bytes) {
  const packets = [];
  let at = 0;
  for (let length; (length = parseInt(bytes.toString('latin1', at, at + 4), 16)); at += length) {
    expect(length).toBeLessThanOrEqual(65_520);
    packets.push(bytes.subarray(at + 4, at + length));
  }
  expect(bytes.subarray(at)).toEqual(FLUSH);
  return packets;
}

test('any push is read as it was written', () =>
  fuzz(pushes, (push) => {
    const bytes = bytesOf(push);
    const { commands, options, packStart } = parsePush(bytes);
    expect({ commands, options, pack: new Uint8Array(bytes.subarray(packStart)) }).toEqual({ ...push });
  }));

test('a push that is cut short of its pack is refused', () =>
  fuzz(fc.tuple(pushes, fc.nat()), ([push, cut]) => {
    const bytes = bytesOf({ ...push, pack: Buffer.alloc(0) });
    expect(readOrRefused(bytes.subarray(0, cut % bytes.length))).toBeUndefined();
  }));

const splice = fc.record({ at: fc.nat(), drop: fc.nat(4), put: soupOf('0000', '0001', 'ffff', '0004', ZERO) });

test('a garbled push is refused, or read as commands that each take one line', () =>
  fuzz(fc.tuple(pushes, splice, fc.nat(4)), ([push, { at, drop, put }, length]) => {
    const whole = bytesOf(push);
    const place = at % whole.length;
    const inserted = Buffer.from(put).subarray(0, length);
    const bytes = Buffer.concat([whole.subarray(0, place), inserted, whole.subarray(place + drop)]);
    const request = readOrRefused(bytes);
    if (!request) return;
    expect(bytes.subarray(request.packStart - 4, request.packStart)).toEqual(FLUSH);
    for (const { ref, from = ZERO, to = ZERO } of request.commands) {
      expect(`${from}${to}${ref}`).toMatch(/^[0-9a-f]{80}[^\0\n]+$/);
    }
  }));

test('no words in an answer make a refused ref look pushed', () =>
  fuzz(fc.tuple(pushes, soupOf('ok refs/heads/main', '0000', '\x01', 'é'.repeat(40_000))), ([{ commands }, words]) => {
    const answer = { text: words, rejection: `No${words}` };
    const bands = packetsIn(reportPush({ commands, capabilities: ['side-band-64k'] }, answer));
    const report = Buffer.concat(bands.filter(([band]) => band === 1).map((bytes) => bytes.subarray(1)));
    expect(packetsIn(report).map(String)).toEqual([
      'unpack ok\n',
      ...commands.map(() => expect.stringMatching(/^ng [^\n]+\n$/)),
    ]);
  }));
