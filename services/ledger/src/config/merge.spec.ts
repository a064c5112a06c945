import { expect, test } from '@jest/globals';
import { configOfJob, Job, stackOf } from '#contracts';
import { asYaml, listKeys, merge, withKeys } from './merge.js';
import { parseSettings } from './parse-keys.js';

const keysOf = (text) => parseSettings(text).keys;
const file = keysOf(`
commands: { setup: make, test: make test }
workers: { max: 5 }
connectors: [github]
mcp: { a: { command: a } }
template: node-postgres
service: api
`);

test('commands and workers merge key by key, and other keys are replaced', () =>
  expect(
    merge(file, keysOf('commands: { setup: npm ci, test: }\nworkers: {}\nconnectors: []\nmcp: { b: { command: b } }')),
  ).toEqual({
    commands: { setup: 'npm ci', test: 'make test' },
    workers: { max: 5 },
    connectors: [],
    mcp: { b: { command: 'b' } },
    template: 'node-postgres',
    service: 'api',
    ...{ instructions: [], skills: [], secrets: [], services: {} },
  }));

test('a null template turns off that of the file, and an empty one does not', () => {
  expect(stackOf(merge(file, keysOf('template: null')))).toBeUndefined();
  expect(stackOf(merge(file, keysOf('template:')))).toMatchObject({ template: 'node-postgres', service: 'api' });
});

test('every key is listed with its source', () => {
  const keys = listKeys({ commands: { test: 'make test' } }, keysOf('secrets: [A, B]\ntemplate: null'));
  expect(keys).toHaveLength(15);
  expect(keys.filter(({ source }) => source !== 'default')).toEqual([
    { key: 'commands.test', value: 'make test', source: 'file' },
    { key: 'secrets', value: '[A, B]', source: 'settings' },
    { key: 'template', source: 'settings' },
  ]);
  expect(keys).toContainEqual({ key: 'workers.max', value: '2', source: 'default' });
});

const edit = (text, changes) => withKeys(text, keysOf(text), changes);
const stack = { template: 'a', service: null, services: { b: { repo: 'o/r', ref: '1.10' }, c: 'stand-in' } };

test.each([
  '',
  '# ours\n',
  '# ours\ncommands:\n  test: true\nworkers:\n  max: 3\n',
  'commands:\n\ttest: x',
  '{ commands: { test: x } }',
  'commands:\ntemplate:\n',
  'template: &t z\nverify: *t\nworkers: { max: 3 }',
  'template: &t z\nverify: *t\nservice: null',
])('changing keys of %j keeps the others', (text) => {
  const before = keysOf(text);
  const after = edit(text, { ...stack, commands: { setup: 'a: "b" # c\nd' }, workers: { max: 4 } });
  expect(keysOf(after)).toEqual({
    ...before,
    ...stack,
    commands: { ...before.commands, setup: 'a: "b" # c\nd' },
    workers: { max: 4 },
  });
  expect(after.includes('# ours')).toBe(text.includes('# ours'));
});

test.each(['', 'template: a\n'])('removing the last key of %j leaves nothing', (text) =>
  expect(edit(text, { template: undefined })).toBe(''),
);

test('keys written as YAML read back the same', () =>
  expect(keysOf(asYaml({ ...file, ...stack }))).toEqual({ ...file, ...stack }));

test('a job stored with no pinned config runs on the commands that it has', async () => {
  const stored = { jobId: 'j', kind: 'engineer', requester: 'ada', commands: { setup: 'make' }, places: 3 };
  const job = Job.parse({ ...stored, status: 'queued', runIds: [], notes: [], waitsOn: [] });
  expect(await configOfJob(job, { find: async () => undefined })).toEqual(
    merge({ commands: { setup: 'make' }, workers: { max: 3 } }, {}),
  );
});
