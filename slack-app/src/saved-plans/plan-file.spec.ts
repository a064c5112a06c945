import { expect, test } from '@jest/globals';
import { fileNameOf, readPlanFile, writePlanFile } from './plan-file.js';

const step = { id: 'menu', goal: 'Translate the café’s menu', acceptance: ['It is done'] };
const json = (fields = {}) =>
  JSON.stringify({ format: 'adjutant-plan', version: 1, title: 'Menu', steps: [step], ...fields }, undefined, 2);
const file = readPlanFile(Buffer.from(json()));

test.each([
  ['as it was exported', writePlanFile(file)],
  ['with a byte-order mark and CRLF', Buffer.from(`\uFEFF${json().replaceAll('\n', '\r\n')}`)],
  ['as UTF-16', Buffer.from(`\uFEFF${json()}`, 'utf16le')],
])('a file reads the same %s', (_how, bytes) => {
  expect(readPlanFile(bytes)).toEqual(file);
  expect(file.steps).toMatchObject([{ ...step, kind: 'work', depends_on: [] }]);
});

test.each([
  [' \n', 'The file is empty.'],
  [Buffer.from([0x7b, 0xe9, 0x7d]), 'Save it as UTF-8.'],
  [json().replace('"Menu",', '"Menu"'), /not JSON.*at line 5$/],
  ['null', 'not a plan'],
  ['{ "name": "shop" }', 'not a plan'],
  [json({ version: 2, future: true }), 'version 2'],
  [json().replace('"Menu"', '['.repeat(100) + ']'.repeat(100)), 'nested more than 100 levels'],
  [json({ steps: [] }), 'steps: is empty.'],
  [json({ steps: [step, { ...step, id: 'b', dependsOn: ['menu'] }] }), 'Step "b": has the unknown key "dependsOn".'],
  [json({ steps: [step, { goal: 'x' }] }), 'Step 2, id: is missing.'],
  [
    json({ steps: [{ ...step, acceptance: ['a', 'b'.repeat(501)] }] }),
    'Step "menu", acceptance, entry 2: can have 500',
  ],
  [json({ steps: Array(120).fill({ ...step, goal: 'g'.repeat(4000) }) }), 'the limit is 400000'],
])('bad file %# is refused with its cause', (content, cause) => {
  expect(() => readPlanFile(Buffer.from(content))).toThrow(cause);
});

test.each([
  ['Add {{ language }} to ../Café!', 'add-language-to-café.plan.json'],
  ['🎉', 'exported.plan.json'],
])('"%s" is exported as %s', (title, name) => expect(fileNameOf(title)).toBe(name));
