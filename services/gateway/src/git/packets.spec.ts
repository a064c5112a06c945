import { expect, test } from '@jest/globals';
import { advertiseForPush, FLUSH, packet, parsePush, reportPush } from './packets.js';

const [ZERO, A, B] = ['0', 'a', 'b'].map((digit) => digit.repeat(40));
const section = (...lines) => Buffer.concat([...lines.map(packet), FLUSH]);

test('reads a create, an update and a delete after shallow lines, and finds the pack after the options', () => {
  const bytes = Buffer.concat([
    section(
      `shallow ${A}\n`,
      `${ZERO} ${A} refs/heads/new\0 report-status push-options`,
      `${A} ${B} refs/heads/café`,
      `${B} ${ZERO} refs/tags/old\n`,
    ),
    section('ci.skip'),
    Buffer.from('PACK'),
  ]);
  const { packStart, ...request } = parsePush(bytes);
  expect(request).toEqual({
    commands: [
      { ref: 'refs/heads/new', to: A },
      { ref: 'refs/heads/café', from: A, to: B },
      { ref: 'refs/tags/old', from: B },
    ],
    capabilities: ['report-status', 'push-options'],
    options: ['ci.skip'],
  });
  expect(bytes.subarray(packStart).toString()).toBe('PACK');
});

test('the probe has no commands', () => expect(parsePush(FLUSH).commands).toEqual([]));

test.each([
  ['a signed push', section('push-cert\0 report-status'), 'Signed pushes'],
  ['nothing', Buffer.alloc(0), 'cut short'],
  ['a packet longer than the body', Buffer.from('00ffabc'), 'cut short'],
  ['a length that is not hex', Buffer.from('0x10abcdefghijkl0000'), 'bad length'],
  ['a delimiter', Buffer.from('00010000'), 'bad length'],
  ['a short id', section(`abc ${A} refs/heads/x`), 'OLD NEW REF'],
  ['a line break in a ref', section(`${A} ${B} refs/heads/x\nok y`), 'OLD NEW REF'],
])('refuses %s', (_name, bytes, reason) => expect(() => parsePush(bytes)).toThrow(reason));

test('an empty repo still advertises its capabilities', () => {
  expect(advertiseForPush(new Map()).toString()).toContain(`${ZERO} capabilities^{}\0report-status`);
});

const commands = [{ ref: 'refs/heads/x', to: A }];

test('a report uses the side band only when git asked for it, and keeps a reason on one line', () => {
  const answer = { text: 'No.', rejection: 'not\nnow' };
  const report = section('unpack ok\n', 'ng refs/heads/x not now\n').toString();
  expect(reportPush({ commands, capabilities: [] }, answer).toString()).toBe(report);
  expect(reportPush({ commands, capabilities: ['side-band-64k'] }, answer)).toEqual(
    section('\x02No.\n', `\x01${report}`),
  );
});

test('a long text is split into packets of a legal size', () => {
  const report = reportPush({ commands, capabilities: ['side-band-64k'] }, { text: 'x'.repeat(70_000) });
  expect(report.toString('latin1', 0, 5)).toBe('fff0\x02');
  expect(report[65_520 + 4]).toBe(2);
});
