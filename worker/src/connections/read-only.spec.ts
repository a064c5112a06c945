import { spawnSync } from 'node:child_process';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { subcommandsOf } from '#worker-protocol';
import { Approvals, useOf } from './read-only.js';
import { commandsIn } from './shell-words.js';

const acli = { name: 'jira', command: 'acli', readOnly: ['jira workitem search', 'jira workitem view', '... --help'] };
const harness = { name: 'harness', command: 'harness', readOnly: ['list', 'get'] };
const use = (text: string) => useOf(text, [acli, harness]);

test.each([
  'acli jira workitem search',
  `acli jira workitem search --jql 'assignee = currentUser() AND text ~ "$x; acli y"' --json | jq '.[].key' | head -5`,
  'acli jira workitem search --jql "summary ~ \\"a | b\\"" 2>&1',
  'cd /tmp && acli jira workitem view A-1 > a.json 2>/dev/null; harness list pipeline\n',
  'acli jira workitem \\\n  view A-1',
  `"acli" jira work'item' view A-1`,
  'acli jira workitem delete --help',
  'acli --help',
])('only reads: %s', (text) => expect(use(text)?.writes).toEqual([]));

test.each([
  'acli',
  'acli jira workitem',
  'acli jira workitem create',
  'acli jira workitem searchx',
  'acli jira workitem view A-1 && acli jira workitem delete --key A-1',
  'acli jira workitem view A-1\nharness delete pipeline',
  'acli --site x jira workitem view',
  `acli 'jira workitem view'`,
  'acli jira workitem create --summary --help',
  `ac''li jira workitem delete`,
  'a\\cli jira workitem delete',
  'harness > list delete pipeline',
])('may write: %s', (text) => expect(use(text)?.writes?.length).toBeGreaterThan(0));

test.each([
  'acli jira workitem view $(acli jira workitem delete)',
  'acli jira workitem view "`rm x`"',
  'acli jira workitem view $KEY',
  'acli jira workitem {view,delete}',
  'acli jira workitem view A-1 | sh',
  'acli jira workitem view A-1 & acli jira workitem delete',
  'acli jira workitem view <(true)',
  `acli jira workitem view 'open`,
  'acli jira workitem view <<EOF\nx\nEOF',
  'SITE=other acli jira workitem view',
  'echo A-1 | xargs acli jira workitem view',
  `sh -c 'acli jira workitem view'`,
  '/tmp/bin/acli jira workitem view',
  'tool=acli; $tool jira workitem delete',
  `echo 'harness delete pipeline' | bash`,
])('cannot be read, so it asks: %s', (text) => expect(use(text)).toEqual({ clis: [expect.anything()] }));

test.each(['ls', 'npm test', 'node test/harness.ts', 'ls harness/ test-harness', 'grep -r harness src | wc -l'])(
  'uses no tool: %s',
  (text) => expect(use(text)).toBeUndefined(),
);

test('the words that it reads are those that bash passes', () => {
  const piece = fc.constantFrom(...`ab é-=#*~$'"\\\n\t`, `'a b'`, '"c"', '\\"', '\\\n');
  const lines = fc
    .sample(fc.array(piece, { maxLength: 8 }), { numRuns: 1500, seed: 8 })
    .map((pieces) => `show ${pieces.join('')} end`)
    .filter((line) => commandsIn(line)?.length === 1);
  const script = `show() { printf '%s\\037' show "$@"; printf '\\036'; }\n${lines.join('\n')}`;
  const shown = spawnSync('bash', { input: script, encoding: 'utf8' }).stdout.split('\x1e').slice(0, -1);
  expect(lines.length).toBeGreaterThan(200);
  expect(shown.map((words) => [words.split('\x1f').slice(0, -1)])).toEqual(lines.map(commandsIn));
});

describe('an approval', () => {
  test('covers each run that the card spelt out, once', () => {
    const approvals = new Approvals();
    approvals.add(use(`harness create pipeline 'a b'`)!);
    const take = (...args: string[]) => approvals.take('harness', args);
    expect([
      take('create', 'pipeline', 'a', 'b'),
      take('create', 'pipeline', 'a b'),
      take('create', 'pipeline', 'a b'),
    ]).toEqual([false, true, false]);
  });

  test('of a line that could not be read covers only the tools that it named', () => {
    const approvals = new Approvals();
    approvals.add(use('for id in a b; do harness delete pipeline $id; done')!);
    expect(['harness', 'harness', 'acli'].map((command) => approvals.take(command, ['delete']))).toEqual([
      true,
      true,
      false,
    ]);
  });
});

test.each([
  ['jira workitem search --jql secret', 'jira workitem search'],
  ['jira workitem create --summary view', 'jira workitem'],
  ['jira workitem view view', 'jira workitem view'],
  ['... --help', ''],
  ['hunter2', ''],
])('"%s" is logged as "%s"', (args, logged) =>
  expect(subcommandsOf(acli.readOnly, args.split(' ')).join(' ')).toBe(logged),
);
