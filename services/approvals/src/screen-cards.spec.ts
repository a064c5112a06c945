import { test } from '@jest/globals';
import { AnswerApproval, RequestApproval, ReturnScreen } from '#contracts';
import { scenario } from '#eventing';
import { aPush, aTurn } from '../../../test/support/examples.js';
import { approval } from './approval.js';

const { given, event } = scenario(approval);
const at = '2026-01-01T00:00:00.000Z';
const cardFor = (action) =>
  given().after(new RequestApproval('a1', { turn: aTurn(), action, parkAt: at, expiresAt: at }));
const request = cardFor({ kind: 'take-over', reason: 'bot.reason' });
const wait = cardFor({ kind: 'screen-wait', driver: { viewerId: 'tab', personId: 'ben', since: at } });
const answer = (verdict, by = 'ada') => new AnswerApproval('a1', { verdict, by });
const handBack = new ReturnScreen('a1', { by: 'ben' });

test('whoever hands back settles a card about the screen', () => {
  for (const card of [request, wait])
    card.when(handBack).thenEmits(event('approval.answered', { verdict: 'answered', by: 'ben' }));
});
test('handing back settles no other card', () => cardFor(aPush()).when(handBack).thenNothing());
test('a request that was declined stays so', () => request.after(answer('denied')).when(handBack).thenNothing());
test('only its person declines a request', () => request.when(answer('denied', 'ben')).thenRefused('not-the-approver'));
test('a request cannot be approved', () => request.when(answer('granted')).thenRefused('not-an-approval'));
test('no button ends a wait', () => wait.when(answer('denied')).thenRefused('not-a-question'));
