import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { packageRoot } from '#platform';
import { onlyReads } from '#worker-protocol';
import { readConnections } from './catalogue.js';

let root: string;
const read = () => readConnections({ connectionsFolder: root });
const at = (file: string) => join(root, 'jira', file);
const change = (from: string | RegExp, to: string) =>
  writeFileSync(at('connection.yaml'), readFileSync(at('connection.yaml'), 'utf8').replace(from, to));

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'connections-'));
  cpSync(join(packageRoot(), 'connections/jira'), at(''), { recursive: true });
});
afterEach(() => rmSync(root, { recursive: true }));

test.each(['jira', 'harness', 'dynatrace'])(
  "%s's skill reads with no card, and changes nothing without one",
  (name) => {
    const { command, skill, readOnly } = readConnections({}).find((one) => one.name === name)!.cli!;
    const [reading, changing] = skill
      .split('## Changing')
      .map((part) =>
        [...part.matchAll(new RegExp(`(?:^|\`)${command} ([a-z][^\`\\n]*)`, 'gm'))].map(([, args]) => args),
      )
      .map((lines) =>
        lines.filter((line) => !/^config|--help$/.test(line)).map((line) => onlyReads(readOnly, line.split(' '))),
      );
    expect([new Set(reading), new Set(changing)]).toEqual([new Set([true]), new Set([false])]);
  },
);

test("a team's folder takes the place of a shipped one of its name", () => {
  change('title: Jira', 'title: Our Jira');
  expect(read().filter(({ name }) => name === 'jira')).toMatchObject([{ title: 'Our Jira' }]);
});

test.each([
  ['title: Jira', '', 'title: is missing'],
  ['readOnly:', 'readonly:', 'cli.readonly: is not a known key'],
  ['kind: host', 'kind: hostname', 'fields.site.kind: must be text, url, host or secret'],
  ['kind: host', 'kind: url\n    default: ftp://x', 'fields.site.default: It must begin with https://'],
  ['kind: secret', 'kind: secret\n    default: hunter2', 'fields.token.default: is not for a secret'],
  [/pattern: .*/, 'pattern: (', 'fields.email.pattern: is not a regular expression'],
  ['{{token}}', '{{tokn}}', 'cli.env.JIRA_API_TOKEN: {{tokn}} is not one of the fields'],
  ['JIRA_SITE:', 'PATH:', 'cli.env.PATH: is set by Adjutant'],
  ['"$JIRA_SITE"', '{{site}}', 'cli.login: takes no {{field}}'],
  ['command: acli', 'command: ../acli', 'cli.command: must be the plain name'],
  ['command: acli', 'command: git', 'cli.command: is a command that the computer needs'],
  ['command: acli', 'command: dtctl', 'cli.command: dynatrace has the same one'],
  ['- jira auth status', '- jira .*', 'cli.readOnly.0: must be subcommands'],
  [/\ncli:[^]*/, '', 'It must have cli, check or both'],
  ['title: Jira', 'title: Jira\ntitle: Again', '"title" comes again at line 2'],
])('%s as "%s" is refused', (from, to, problem) => {
  change(from, to);
  expect(read).toThrow(problem);
});

test.each(['connection.yaml', 'SKILL.md', 'install.sh'])('a folder needs its %s', (file) => {
  rmSync(at(file));
  expect(read).toThrow(`Invalid connection ${root}/jira. It has no ${file}`);
});

test.each(['utf8', 'utf16le'] as const)(
  'an install step that Windows saved as %s is read as plain text',
  (encoding) => {
    writeFileSync(at('install.sh'), '\uFEFF# Pinned\r\nversion=1\r\n', encoding);
    expect(read().find(({ name }) => name === 'jira').cli.install).toBe('# Pinned\nversion=1\n');
  },
);

test('a wrong name, and a folder that is not there, are named', () => {
  renameSync(at(''), join(root, 'Our Jira'));
  expect(read).toThrow('Our Jira. Its name must be');
  expect(() => readConnections({ connectionsFolder: join(root, 'nope') })).toThrow(`the connections in ${root}/nope`);
});
