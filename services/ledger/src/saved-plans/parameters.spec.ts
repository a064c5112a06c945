import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { PlanFile } from '#contracts';
import { forAll } from '../../../../test/support/hostile.js';
import { filledIn, parametersOf, withParameters } from './parameters.js';

const aFile = (step, fields = {}) =>
  PlanFile.parse({ format: 'adjutant-plan', version: 1, title: 'Plan', steps: [{ id: 'a', ...step }], ...fields });
const goalOf = ({ steps }) => steps[0].goal;
const saved = (goal, lines = '', literal = false) => goalOf(withParameters(aFile({ goal }), lines, literal));
const filled = (goal, values = {}) => goalOf(filledIn(aFile({ goal }), values));

test('words become a parameter wherever people read them, and never in an id', () => {
  const planIn = (word) =>
    aFile(
      {
        ...{ id: 'German', depends_on: ['German'], title: word, goal: `To ${word}.`, acceptance: [word] },
        ...{ needs: [word], produces: [word], fields: [{ name: 'German', label: word, choices: [word, 'No'] }] },
      },
      { title: `Add ${word}`, goal: word },
    );
  const file = withParameters(planIn('German'), 'language = German', false);
  expect(file).toEqual(planIn('{{ language }}'));
  expect([...parametersOf(file)]).toEqual([['language', 'Add {{ language }}']]);
  expect(filledIn(file, { language: ' French ' })).toEqual(planIn('French'));
});

test.each([
  ['de, code and de.json', 'lang = de', '{{ lang }}, code and {{ lang }}.json'],
  ['Node 20 and Node', '\r\ntool=Node\r\n{{ version }} = Node 20\r\n', '{{ version }} and {{ tool }}'],
  ['a (b+c) d', 'sum = (b+c)', 'a {{ sum }} d'],
  ['{{name}} has a name', 'what = name', '{{ name }} has a {{ what }}'],
  ['翻译成德语版本', '语言 = 德语', '翻译成{{ 语言 }}版本'],
  [String.raw`C:\shop`, 'dir = shop', String.raw`C:\\{{ dir }}`],
])('%j with %j is saved as %j', (goal, lines, expected) => expect(saved(goal, lines)).toBe(expected));

test.each([
  ['German', 'line 1'],
  ['a = German\nmy name = menu', 'line 2'],
  ['a = german', 'does not have "german"'],
  ['a = German\nb = German', 'two names'],
])('the lines %j are refused', (lines, cause) => expect(() => saved('A German menu', lines)).toThrow(cause));

test('a plan takes only so many parameters', () => {
  const goal = Array.from({ length: 21 }, (_, index) => `{{ p${index} }}`).join(' ');
  expect(() => saved(goal)).toThrow('this has 21');
  expect(parametersOf(withParameters(aFile({ goal }), '', true)).size).toBe(0);
});

test('a title that was cut from the goal is not saved with half a word in it', () => {
  const file = aFile({ title: 'Translate to Ger…', goal: 'Translate to\nGerman' });
  expect(withParameters(file, 'language = German', false).steps[0].title).toBeUndefined();
});

test('other braces stay text, and so does a value', () => {
  const others = '${{ secrets.TOKEN }} {{#if a}} {{ a | upper }} {{ color: 1 }}';
  expect(filled(others)).toBe(others);
  expect(filled(String.raw`\{{ a }} {{ a }} {{ b }}`, { a: '{{ b }} $&', b: 'x' })).toBe('{{ a }} {{ b }} $& x');
});

test.each([
  [{}, 'A value is missing for "constructor"'],
  [{ constructor: ' ' }, 'A value is missing'],
  [{ constructor: 'x', colour: 'x' }, 'no parameter "colour". Its parameters are "constructor".'],
  [{ constructor: 'x'.repeat(501) }, '500 characters'],
  [{ constructor: 'x'.repeat(81) }, 'Step "a", produces, entry 1: can have 80 characters at most.'],
])('bad values %# are refused', (values, cause) => {
  expect(() => filledIn(aFile({ goal: 'Go', produces: ['{{ constructor }}'] }), values)).toThrow(cause);
});

test('a plan that is saved and started with its own words reads as it did', () => {
  const pieces = fc.array(fc.constantFrom('{{', '}}', '{', '}', '\\', ' ', 'a', 'word', '{{ a }}', '$&'), {
    maxLength: 30,
  });
  forAll(fc.tuple(pieces, pieces), ([before, after]) => {
    const file = aFile({ goal: `${before.join('')}-word-${after.join('')}` });
    expect(filledIn(withParameters(file, 'p = word', true), { p: 'word' })).toEqual(file);
  });
});

test('a short goal that is also its title takes a value of any allowed length', () => {
  const file = aFile({ title: 'Fix the crash.', goal: 'Fix the crash.' });
  const bug = 'x'.repeat(500);
  expect(goalOf(filledIn(withParameters(file, 'bug = the crash', false), { bug }))).toBe(`Fix ${bug}.`);
});
