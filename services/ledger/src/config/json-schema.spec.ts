import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { projectFileSchema } from './json-schema.js';
import { parseSettings } from './parse-keys.js';

const published = JSON.parse(readFileSync('docs/adjutant.project.schema.json', 'utf8'));
const validate = new Ajv({ strict: false }).compile(published);
const documented = /```yaml\n(commands:[^]*?)```/.exec(readFileSync('docs/project-config.md', 'utf8'))[1];

test('the published schema is current (if not: npm run build && node scripts/schema.js)', () =>
  expect(published).toEqual(JSON.parse(JSON.stringify(projectFileSchema()))));

test.each([
  documented,
  '',
  'commands:\nworkers:\nskills:\nmcp:\n  later:',
  'commands: { test: true, setup: }',
  'workers: { max: "50" }',
  'template: null',
  'connectors: []',
  'mcp: { db: { command: db, args: [--port, 5432], env: { DEBUG: 1 } } }',
  'services: { api: stand-in, web: { repo: a/b } }',
])('schema and parser both accept %j', (text) => {
  expect(validate(parse(text)) || validate.errors).toBe(true);
  expect(() => parseSettings(text)).not.toThrow();
});

test.each([
  'conectors: [github]',
  'commands: { tests: x }',
  'commands: { test: [a] }',
  'commands: { devUrl: "localhost:3000" }',
  'workers: { max: 0 }',
  'workers: { max: "51" }',
  'workers: { max: 1.5 }',
  'instructions: [../secrets]',
  'skills: [/etc]',
  'skills: here',
  'secrets: [A=b]',
  'mcp: { db: { args: [] } }',
  'services: { api: real }',
  'services: { api: { repo: nobody } }',
  'template: Not One',
  'words',
])('schema and parser both refuse %j', (text) => {
  expect(validate(parse(text))).toBe(false);
  expect(() => parseSettings(text)).toThrow('Invalid settings');
});
