import { expect, test } from '@jest/globals';
import { endTurn, queueTurn, StartTurn, TakeSteer } from '#contracts';
import { scenario } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { frontOf, lane } from './lane.js';
import { steersOf } from './steering.js';

const { given, event } = scenario(lane);
const message = (fields = {}) => aTurn({ conversationId: 'thread', messageTs: '1.1', ...fields });
const [running, first, second] = [message(), message(), message()];
const write = (turn) => queueTurn(turn, { maySteer: true });
const take = (turn, into = running) => new TakeSteer('lane', { turnId: turn.id, into: into.id });
const start = (turn) => new StartTurn('lane', { turnId: turn.id });
const busy = given().after(write(running), start(running));
const offeredAfter = (...commands) => steersOf(busy.after(...commands).state, running.id);
const finish = endTurn(running, { status: 'finished' });

test("the requester's messages are offered in order, until each is taken", () => {
  expect(offeredAfter(write(first), write(second))).toEqual([first, second]);
  expect(offeredAfter(write(first), write(second), take(first))).toEqual([second]);
});

test("someone else's, another thread's and one with files only queue", () => {
  expect(offeredAfter(write(message({ requester: 'ben' })))).toEqual([]);
  expect(offeredAfter(write(message({ conversationId: 'other' })))).toEqual([]);
  expect(offeredAfter(queueTurn(first))).toEqual([]);
});

test("a message overtakes a card's outcome, but no message of its thread", () => {
  expect(offeredAfter(queueTurn(first), write(second))).toEqual([]);
  expect(offeredAfter(queueTurn(message({ messageTs: undefined })), write(second))).toEqual([second]);
});

test('one that was not taken is the next turn, and one that was is not', () => {
  expect(frontOf(busy.after(write(first), finish).state).turn).toEqual(first);
  expect(frontOf(busy.after(write(first), take(first), finish).state)).toBeUndefined();
});

test('late word of the taking counts, unless its own turn has begun', () => {
  const ended = busy.after(write(first), finish);
  ended.when(take(first)).thenEmits(event('lane.turn-steered', { turn: first, into: running.id }));
  ended.after(start(first)).when(take(first)).thenNothing();
});

test('a worker cannot take a message that was not offered to its turn', () => {
  busy.after(queueTurn(first)).when(take(first)).thenNothing();
  busy.after(write(first)).when(take(first, second)).thenNothing();
});
