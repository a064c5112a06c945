import { expect, test } from '@jest/globals';
import { OpenTask, questionIdOf, RecordTaskAnswer, SetRevisit, SetStatus } from '#contracts';
import { task } from '../task/task.js';
import { needOf } from './attention-rules.js';

const opening = { projectId: 'shop', title: 'Footer', requester: 'ada', conversationId: 'c', number: 1 };
const open = new OpenTask('t', { ...opening, repo: 'acme/shop', branch: 'footer', detail: 'shop.detail' });
const ask = (question) => new SetStatus('t', { status: 'needs_input', question });
const answer = (question) =>
  new RecordTaskAnswer('t', { questionId: questionIdOf(question), answer: 'shop.answer', by: 'ada', turnId: 'turn' });
const day = (number) => new Date(Date.UTC(2027, 0, number));
const revisitOn = (number?) => new SetRevisit('t', { revisitAt: number && day(number).toISOString(), by: 'ada' });

const after = (...commands) =>
  [open, ...commands].reduce((state, command) => task.decide(state, command).reduce(task.evolve, state), undefined);
const needOn = (number, ...commands) => needOf(after(...commands), day(1), day(number));

test('an answer takes the task on, and a step is awaited', () =>
  expect(after(ask('Colour?'), answer('Colour?'))).toMatchObject({
    status: 'in_progress',
    question: undefined,
    details: ['shop.detail', 'shop.answer'],
    openSteps: ['turn'],
  }));

test('an answer to a question that has changed or gone is refused', () => {
  expect(() => after(ask('Colour?'), ask('Size?'), answer('Colour?'))).toThrow('asks something else now');
  expect(() => after(ask('Colour?'), answer('Colour?'), answer('Colour?'))).toThrow('no longer waits');
});

test('a task comes back after thirty quiet days, unless it is closed', () => {
  expect([needOn(30), needOn(31)]).toEqual([undefined, 'quiet']);
  expect(needOn(99, new SetStatus('t', { status: 'done' }))).toBeUndefined();
});

test('a revisit date holds back a question and the quiet days, until it comes', () => {
  expect(needOn(2, ask('Colour?'))).toBe('question');
  expect(needOn(59, ask('Colour?'), revisitOn(60))).toBeUndefined();
  expect(needOn(60, ask('Colour?'), revisitOn(60))).toBe('revisit');
});

test('a new question, or taking the date back, ends the wait', () => {
  expect(needOn(2, revisitOn(60), ask('Colour?'))).toBe('question');
  expect(needOn(2, ask('Colour?'), revisitOn(60), revisitOn())).toBe('question');
});

test('a closed task takes no date', () =>
  expect(() => after(new SetStatus('t', { status: 'abandoned' }), revisitOn(2))).toThrow('already abandoned'));
