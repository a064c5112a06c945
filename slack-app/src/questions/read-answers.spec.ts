import { describe, expect, test } from '@jest/globals';
import { AskedQuestions } from '#contracts';
import { numberIn } from './number.js';
import { formAnswers, typedAnswers } from './read-answers.js';

const ask = (type, ...options) => ({ question: 'Well?', type, options });
const colours = ['Red', 'Green, dark', 'Blue'];

test.each([
  ...Object.entries({ '0': 0, ' 12. ': 12, '-3': -3, '−3': -3, '+4': 4, '.5': 0.5, '2.5': 2.5, '2,5': 2.5 }),
  ...Object.entries({ '1,200': 1200, '1 200': 1200, '1\u202F200': 1200, "1'200": 1200, '1.200.000': 1_200_000 }),
  ...Object.entries({ '1,200.50': 1200.5, '1.200,50': 1200.5, '0,125': 0.125, '3.142': 3.142, '1.1K': 1100 }),
  ...Object.entries({ '2 million': 2e6, Twelve: 12, zero: 0 }),
])('%j is the number %d', (typed, number) => expect(numberIn(typed)).toBe(number));

test.each(['', '-', '1,2,3', '1 2', '1.2.3', '3-4', '5m', '0x10', 'Infinity', 'about 5', '12345678901234567890'])(
  '%j is not read as a number',
  (typed) => expect(numberIn(typed)).toBeUndefined(),
);

describe('a reply in the thread', () => {
  const own = (answer) => ({ answer, ownWords: true });
  test.each([
    [ask('yes_no'), 'Yes!', { answer: true }],
    [ask('yes_no'), 'no', { answer: false }],
    [ask('yes_no'), 'yes, but not today', own('yes, but not today')],
    [ask('number'), '0', { answer: 0 }],
    [ask('number'), '1,200', { answer: 1200, typed: '1,200' }],
    [ask('number'), 'a few', own('a few')],
    [ask('text'), '42', { answer: '42' }],
    [ask('one', ...colours), 'blue.', { answer: 'Blue' }],
    // Its buttons show no numbers.
    [ask('one', ...colours), '2', own('2')],
    [ask('many', ...colours), '3 and red', { answer: ['Red', 'Blue'] }],
    [ask('many', ...colours), 'green, dark', { answer: ['Green, dark'] }],
    [ask('many', ...colours), 'red, pink', own('red, pink')],
    [ask('many', '1 GB', '4 GB'), '2', own('2')],
  ])('to %j, %j is %j', (asked, text, read) =>
    expect(typedAnswers([asked], text)).toEqual({ answers: [{ question: 'Well?', ...read }] }),
  );

  const three = [ask('yes_no'), ask('number'), ask('one', ...colours)];
  test('divides among questions by their numbers', () =>
    expect(typedAnswers(three, 'Q3: 1\n\n2. 7').answers.map(({ answer }) => answer)).toEqual([null, 7, 'Red']));
  test.each(['you choose', '1. yes\nand hurry', '1. yes\n1. no', '4. yes'])('%j stays whole', (message) =>
    expect(typedAnswers(three, message)).toEqual({ message }),
  );
});

test('in a form, own words replace a single pick and add to several', () => {
  const questions = [ask('one', ...colours), ask('many', ...colours), ask('yes_no'), ask('yes_no')];
  const values = { 'q1-pick': '0', 'q1-words': 'Pink', 'q2-pick': '2,0', 'q2-words': 'Pink', 'q3-pick': '1' };
  expect(formAnswers(questions, { ...values, 'q3-comment': 'Not yet' })).toMatchObject([
    { answer: 'Pink', ownWords: true },
    { answer: ['Red', 'Blue'], other: 'Pink' },
    { answer: false, comment: 'Not yet' },
    { answer: null },
  ]);
});

test.each([
  [[ask('one', 'Only')], 'at least two'],
  [[ask('number', '1', '2')], 'take none'],
  [[ask('one', 'Same', 'Same')], 'must all differ'],
  [Array(7).fill({ question: 'x'.repeat(1000) }), '6000 characters'],
])('questions that cannot be shown are refused with the cause (%#)', (questions, cause) =>
  expect(AskedQuestions.safeParse(questions).error.message).toContain(cause),
);
