import { expect, test } from '@jest/globals';
import { PlanDraft } from '#contracts';
import { revised, Revision } from './revision.js';

const step = (id, ...depends_on) => ({ id, goal: `Do ${id}`, depends_on });
const draft = PlanDraft.parse({
  title: 'A diamond',
  goal: 'Shine',
  steps: [step('a'), step('b', 'a'), step('c', 'a'), step('d', 'b', 'c'), step('e', 'd')],
});
const revise = (revision) => revised(draft, Revision.parse(revision));
const graphOf = (revision) => revise(revision).steps.map(({ id, depends_on }) => `${id}<${depends_on}`);

test('what a revision does not name stays as it is', () => {
  expect(revise({ title: 'A gem' })).toEqual({ ...draft, title: 'A gem' });
});

test('a step replaces the one with its id, in its place, and a new one comes last', () => {
  expect(graphOf({ steps: [step('f', 'e'), step('c', 'b')] })).toEqual(['a<', 'b<a', 'c<b', 'd<b,c', 'e<d', 'f<e']);
});

test('what depended on removed steps depends on their nearest prerequisites that stay', () => {
  expect(graphOf({ remove: ['d', 'b', 'c', 'b'] })).toEqual(['a<', 'e<a']);
  expect(graphOf({ remove: ['a'] })).toEqual(['b<', 'c<', 'd<b,c', 'e<d']);
});

test('a step that is given is taken at its word, so that the ledger can name a prerequisite that is missing', () => {
  expect(graphOf({ remove: ['d'], steps: [step('e', 'd')] }).at(-1)).toBe('e<d');
});

test.each([
  [{}, 'Give a title'],
  [{ remove: ['z'] }, 'no step "z"'],
  [{ steps: [step('b'), step('b')] }, '"b" is given twice'],
  [{ steps: [step('b')], remove: ['b'] }, 'both given and removed'],
])('%j is refused', (revision, reason) => expect(() => revise(revision)).toThrow(reason));
