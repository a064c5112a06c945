import { describe, expect, test } from '@jest/globals';
import { AnswerApproval, DeferApproval, ExpireApproval, ParkApproval, ReleaseApproval } from '#contracts';
import { RequestApproval, WithdrawApproval } from '#contracts';
import { scenario } from '#eventing';
import { aPush, aTurn } from '../../../test/support/examples.js';
import { approval } from './approval.js';
import { outcomeOf } from './outcome.js';

const { given } = scenario(approval);
const at = '2026-01-01T00:00:00.000Z';
const asking = (action) =>
  given().after(new RequestApproval('a1', { turn: aTurn(), action, parkAt: at, expiresAt: at }));
const answer = (verdict, reply?, by = 'ada') => new AnswerApproval('a1', { verdict, by, reply });
const withdraw = new WithdrawApproval('a1', { reason: 'Stopped.' });
const defer = new DeferApproval('a1', {});

const question = asking({ kind: 'question', questions: 'bot.questions' });
const call = asking({ kind: 'call', what: 'command', title: 'Run', detail: 'bot.detail', digest: 'd' });
const push = asking(aPush());

describe('a question', () => {
  const answered = question.after(answer('answered', 'bot.one'));
  test('cannot be granted', () => question.when(answer('granted')).thenRefused('not-an-approval'));
  test('needs an answer', () => question.when(answer('answered')).thenRefused('no-answer'));
  test('is for the requester', () =>
    question.when(answer('answered', 'bot.one', 'ben')).thenRefused('not-the-approver'));
  test('takes the same answer twice', () => answered.when(answer('answered', 'bot.one')).thenNothing());
  test('refuses another', () => answered.when(answer('answered', 'bot.two')).thenRefused('already-answered'));
  test('closes at its answer once parked', () =>
    expect(answered.after(new ParkApproval('a1', {})).state).toMatchObject({ closed: 'turn', reply: 'bot.one' }));
  test.each([answer('denied'), new ExpireApproval('a1', {}), withdraw])('is no approval after $type', (ending) =>
    expect(outcomeOf(question.after(ending).state)).toContain('neither an answer nor an approval'),
  );
});

describe.each([
  ['push', push],
  ['call', call],
])('a %s', (_kind, card) => {
  test('cannot be answered as a question', () =>
    card.when(answer('answered', 'bot.yes')).thenRefused('not-a-question'));
  test('cannot be approved with words', () => card.when(answer('granted', 'bot.but')).thenRefused('no-conditions'));
  test('refuses a reason that comes after the decline', () =>
    card.after(answer('denied')).when(answer('denied', 'bot.why')).thenRefused('already-answered'));
});

describe('while repo writing is paused', () => {
  const waiting = push.after(answer('granted'), defer);
  test('a call is not held', () => call.after(answer('granted')).when(defer).thenNothing());
  test.each([answer('denied'), withdraw])('$type takes an approval back for good', (ending) => {
    expect(waiting.after(ending).state.closed).toBe('turn');
    waiting.after(ending).when(new ReleaseApproval('a1', {})).thenNothing();
  });
  test('but not once it is released', () =>
    waiting.after(new ReleaseApproval('a1', {})).when(answer('denied')).thenRefused('already-answered'));
});
