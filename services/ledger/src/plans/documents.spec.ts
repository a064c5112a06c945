import { expect, test } from '@jest/globals';
import { PlanDraft } from '#contracts';
import { draftProblems, keepDraft } from './documents.js';
import { checkAnswers } from './step-rules.js';

const step = (id, fields = {}) => ({ id, goal: `Do ${id}`, acceptance: ['It works'], ...fields });
const on = (id, ...depends_on) => step(id, { depends_on });
const draft = (...steps) => PlanDraft.parse({ title: 'Checkout', steps });
const field = { name: 'colour', label: 'Colour' };

test.each([
  [[on('z', 'a'), on('a', 'c'), on('b', 'a'), on('c', 'b')], 'cycle, each depending on the next: a → c → b → a.'],
  [[on('a', 'a')], 'a → a'],
  [[on('a', 'gone')], 'Step "a" depends on "gone", which is not a step.'],
  [[on('a'), on('a')], 'More than one step has the id "a".'],
  [[step('a', { needs: ['api'], produces: ['api'] })], 'Step "a" needs "api", which no earlier step produces.'],
  [[step('a', { produces: ['api'] }), step('b', { needs: ['api'] })], 'Step "a" does, but "b" does not depend on it.'],
  [[step('a', { acceptance: [] })], 'Step "a" needs at least one acceptance condition.'],
  [[step('a', { fields: [field] })], 'only a checkpoint'],
  [[step('a', { kind: 'checkpoint', fields: [field, field] })], 'two fields of one name'],
  [[step('a', { kind: 'checkpoint', fields: [{ ...field, choices: ['red', 'red'] }] })], 'one choice twice'],
  [Array.from({ length: 101 }, (_, at) => step(`s${at}`, { goal: 'x'.repeat(4000) })), 'the limit is 400000'],
])('a faulty draft is refused by name (%#)', (steps, words) => {
  expect(draftProblems(draft(...steps))).toEqual([expect.stringContaining(words)]);
});

test('a need may come from any ancestor, and a checkpoint needs no acceptance condition', () => {
  const gate = step('b', { kind: 'checkpoint', acceptance: [], depends_on: ['a'] });
  const last = step('c', { needs: ['api'], depends_on: ['b'] });
  expect(draftProblems(draft(last, gate, step('a', { produces: ['api'] })))).toEqual([]);
});

test('prose stays out of the outline, under a name that only the same words get', async () => {
  const context = { texts: { put: async (owner, id) => `${owner}.${id}` } };
  const steps = [step('a', { goal: 'One\n  two' }), step('b', { goal: 'One\n  two', title: 'B' }), on('c', 'a', 'a')];
  const [a, b, c] = (await keepDraft('shop', draft(...steps), context)).steps;
  expect([a.title, b.title, c.depends_on]).toEqual(['One two', 'B', ['a']]);
  expect([a.words === b.words, a.words === c.words]).toEqual([true, false]);
});

test("answers must fit a checkpoint's fields, though a rejection may leave them empty", () => {
  const fields = [{ name: 'constructor', label: 'Colour', required: true, choices: ['red', 'blue'] }];
  expect(() => checkAnswers(fields, {}, true)).toThrow('"Colour" needs an answer.');
  expect(() => checkAnswers(fields, { constructor: 'green' }, true)).toThrow('must be one of: red, blue.');
  expect(() => checkAnswers(fields, { size: 'big' }, false)).toThrow('has no field "size"');
  expect(() => checkAnswers(fields, { constructor: 'red' }, true)).not.toThrow();
  expect(() => checkAnswers(fields, {}, false)).not.toThrow();
});
