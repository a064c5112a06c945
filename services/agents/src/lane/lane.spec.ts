import { test } from '@jest/globals';
import { ClaimTurn, endTurn, queueTurn } from '#contracts';
import { scenario } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { lane, MAX_WAITING } from './lane.js';

const { given, event } = scenario(lane);
const [first, second, third] = [aTurn(), aTurn(), aTurn()];
const finished = { status: 'finished' };
const claim = (workerRun, turn = first) => new ClaimTurn('lane', { turnId: turn.id, workerRun });
const busy = given().after(...[first, second, third].map(queueTurn));

test('an idle lane starts a turn at once', () =>
  given()
    .when(queueTurn(first))
    .thenEmits(event('lane.turn-queued', { turn: first, ahead: 0 }), event('lane.turn-started', { turn: first })));

test('a busy lane only queues', () =>
  given()
    .after(queueTurn(first))
    .when(queueTurn(second))
    .thenEmits(event('lane.turn-queued', { turn: second, ahead: 1 })));

test('an ending starts the oldest that waits', () =>
  busy
    .when(endTurn(first, finished))
    .thenEmits(
      event('lane.turn-ended', { turn: first, outcome: finished }),
      event('lane.turn-started', { turn: second }),
    ));

test('ending a turn that waits starts nothing', () =>
  busy.when(endTurn(second, finished)).thenEmits(event('lane.turn-ended', { turn: second, outcome: finished })));

test('a turn ends once', () =>
  busy
    .after(endTurn(first, finished))
    .when(endTurn(first, { status: 'failed' }))
    .thenNothing());

test('the same worker may claim again', () => busy.after(claim('one')).when(claim('one')).thenNothing());
test('a restarted worker may not', () => busy.after(claim('one')).when(claim('two')).thenRefused('claimed-by-another'));
test('a turn that waits cannot be claimed', () => busy.when(claim('one', second)).thenRefused('turn-not-running'));

test('a full lane refuses a message, but never an outcome', () => {
  const full = given().after(...Array.from({ length: MAX_WAITING + 1 }, () => queueTurn(aTurn())));
  full.when(queueTurn(aTurn({ messageTs: '2.0' }))).thenRefused('too-many-waiting');
  full.when(queueTurn(first)).thenEmits(event('lane.turn-queued', { turn: first, ahead: MAX_WAITING + 1 }));
});
