import { expect, test } from '@jest/globals';
import { parseProjectFile } from './project-file.js';

const parse = (content) => parseProjectFile('adjutant.project.yaml', Buffer.from(content));
const FILE = 'commands:\n  setup: npm ci # café\n  test: true\nworkers:\n  max: 3\n';
const utf16 = Buffer.from(`\uFEFF${FILE}`, 'utf16le');

test.each([
  ['plain', FILE],
  ['with a byte-order mark', `\uFEFF${FILE}`],
  ['with CRLF', FILE.replaceAll('\n', '\r\n')],
  ['as UTF-16', utf16],
  ['as big-endian UTF-16', Buffer.from(utf16).swap16()],
  ['with a quoted number', FILE.replace('3', '"3"')],
])('reads a file saved %s', (_how, content) =>
  expect(parse(content)).toEqual({ commands: { setup: 'npm ci', test: 'true' }, places: 3 }),
);

test.each(['', '# nothing yet\n', 'commands:\nworkers:\n', 'commands:\n  setup:\n  test: ~\n'])(
  '%j sets nothing',
  (content) => expect(JSON.stringify(parse(content))).toBe('{"commands":{},"places":2}'),
);

test.each([
  ['comands:\n  test: x', /Unrecognized key: "comands"/],
  ['commands:\n  test: [a, b]', /commands\.test: must be one shell command/],
  ['workers:\n  max: many', /workers\.max: must be a number/],
  ['commands:\n  setup: npm\u00A0ci', /Line 2 has a no-break space/],
  ['workers:\n  max: 0', /workers\.max/],
  ['commands:\n\ttest: x', /line 2/],
  ['commands: {}\ncommands: {}', /unique.*line 2/],
  [Buffer.from('commands:\n  test: caf\xe9', 'latin1'), /Save it as UTF-8/],
])('refuses %j and says why', (content, reason) => expect(() => parse(content)).toThrow(reason));
