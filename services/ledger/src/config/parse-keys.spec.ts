import { expect, test } from '@jest/globals';
import { parseKeys } from './parse-keys.js';

const parse = (content) => parseKeys('adjutant.project.yaml', Buffer.from(content));
const FILE = 'commands:\n  setup: npm ci # café\n  test: true\nworkers:\n  max: 3\n';
const utf16 = Buffer.from(`\uFEFF${FILE}`, 'utf16le');

test.each([
  ['plain', FILE],
  ['with a byte-order mark', `\uFEFF${FILE}`],
  ['with CRLF', FILE.replaceAll('\n', '\r\n')],
  ['with CR', FILE.replaceAll('\n', '\r')],
  ['as UTF-16', utf16],
  ['as big-endian UTF-16', Buffer.from(utf16).swap16()],
  ['as UTF-16 with no mark', utf16.subarray(2)],
  ['as big-endian UTF-16 with no mark', Buffer.from(utf16).swap16().subarray(2)],
  ['with a quoted number', FILE.replace('3', '"3"')],
  ['with tabs', FILE.replaceAll('  ', '\t')],
  ['with curly quotes', FILE.replace('npm ci', '“npm ci”').replace('3', '‘3’')],
  ['in a code fence', `\`\`\`yaml\n${FILE}\`\`\`\n`],
  ['between document markers', `---\n${FILE}...\n`],
])('reads a file saved %s', (_how, content) =>
  expect(parse(content)).toEqual({
    keys: { commands: { setup: 'npm ci', test: 'true' }, workers: { max: 3 } },
    warnings: [],
  }),
);

test.each([
  '',
  '# nothing yet\n',
  '---\n',
  '[]',
  'commands:\nworkers:\nskills:\ntemplate:\n',
  'commands: []',
  'commands:\n  -\n',
  'workers: [~]',
])('%j sets nothing', (content) => expect(JSON.stringify(parse(content).keys)).toBe('{}'));

test('a key with no value is unset, but an empty list, an empty argument and a null template are values', () =>
  expect(
    parse('commands:\n  setup:\n  test: ~\nskills: []\ntemplate: null\nmcp:\n  a:\n  b: { command: x, args: [""] }')
      .keys,
  ).toEqual({ commands: {}, skills: [], template: null, mcp: { b: { command: 'x', args: [''] } } }));

test('curly quotes inside a command stay, with a warning', () =>
  expect(parse('commands:\n  test: jest -t “a b”')).toEqual({
    keys: { commands: { test: 'jest -t “a b”' } },
    warnings: ['Line 2 of adjutant.project.yaml: commands.test has a curly quote, which quotes nothing.'],
  }));

const bomb = ['a0: &a0 [x, x]', ...Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)];
const inflated = `mcp:\n  a: { command: &big ${'x'.repeat(4000)}, args: [${Array(50).fill('*big').join()}] }`;

test.each([
  ['\nconectors: [github]', /^Invalid adjutant.project.yaml. Line 2: Unknown key "conectors".*"connectors"/],
  ['comands:', /Line 1: Unknown key "comands".*"commands"/],
  ['commands:\n  test: x\n  devURL: y', /Line 3: Unknown key "commands.devURL".*"devUrl"/],
  ['commands:\ntest: x', /Line 2: Unknown key "test". It belongs under "commands"/],
  ['commands:\n  skills: [a]', /Line 2.*belongs at the top/],
  ['mcp:\n  a:\n    command: x\n    arg: []', /Line 4: Unknown key "mcp.a.arg".*"args"/],
  ['services:\n  api:\n    repo: a/b\n    rev: x', /Line 4: Unknown key "services.api.rev".*"ref"/],
  ['services:\n  api: standin', /Line 2: services.api must be stand-in/],
  ['services:\n  API: stand-in', /Line 2: services.API must be up to 50 lower-case/],
  ['commands:\n  test: [a, b]', /Line 2: commands.test must be one shell command/],
  ['commands:\n  devUrl: localhost:3000', /commands.devUrl must be an address/],
  ['workers:\n  max: many', /Line 2: workers.max must be a number/],
  ['workers: { max: 0 }', /workers.max must be a number, whole and from 1 to 50/],
  ['skills: .agents/skills', /skills must be a list/],
  ['secrets:\n  - A\n  - B=hunter2', /Line 3: secrets.1 must be a variable's name, such as API_KEY, with no value.$/],
  ['just some words', /Line 1: It must hold keys/],
  ['commands:\n  setup: npm\u00A0ci', /Line 2 has a no-break space/],
  ['commands:\n  setup: x\n\ttest: x', /line [23]/],
  ['commands: {}\ncommands: {}', /"commands" comes again at line 2/],
  ['verify: a\n---\nverify: b', /second document begins at line 2/],
  ['skills: &self [*self]', /skills.0 must be text/],
])('refuses %j and says why', (content, reason) => expect(() => parse(content)).toThrow(reason));

test.each([
  ['Latin-1', Buffer.from('commands:\n  test: caf\xe9', 'latin1'), /Save it as UTF-8/],
  ['nesting over the limit', `skills: ${'['.repeat(100)}${']'.repeat(100)}`, /more than 100 levels/],
  ['nesting that outgrows the parser', `${'['.repeat(5000)}${']'.repeat(5000)}`, /more than 100 levels/],
  ['lists in lists without brackets', `${'- '.repeat(5000)}x`, /more than 100 levels/],
  ['an alias bomb', bomb.join('\n'), /alias/],
  ['aliases that swell it', inflated, /over the limit of 64 KB once its aliases/],
  ['a file over 64 KB', '#'.repeat(64 * 1024 + 1), /over the limit of 64 KB/],
])('refuses %s', (_what, content, reason) => expect(() => parse(content)).toThrow(reason));

test.each(['../x', 'a/../../x', '..', '/etc/passwd', '~/x', 'C:/x', 'docs\\a.md'])('the path %s is refused', (path) =>
  expect(() => parse(`instructions:\n  - ok/..a.md\n  - ${path}`)).toThrow(
    /yaml. Line 3: instructions.1 must be a path/,
  ),
);
