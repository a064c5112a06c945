import { expect, test } from '@jest/globals';
import { ClaimTurn, endTurn, PauseTurn, queueTurn, ResumeTurn, StartTurn } from '#contracts';
import { scenario } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { frontOf, lane, MAX_WAITING } from './lane.js';

const { given, event } = scenario(lane);
const [first, second, third] = [aTurn(), aTurn(), aTurn({ requester: 'ben' })];
const finished = { status: 'finished' };
const cap = { workspaceId: 'acme', owner: 'ada', day: '2026-01-05', limit: 100 };
const claim = (workerRun, turn = first) => new ClaimTurn('lane', { turnId: turn.id, workerRun });
const start = (turn) => new StartTurn('lane', { turnId: turn.id });
const pause = (turn, midTurn = false) => new PauseTurn('lane', { turn, cap, midTurn });
const resume = (turn) => new ResumeTurn('lane', { turnId: turn.id });
const queued = given().after(...[first, second, third].map(queueTurn));
const busy = queued.after(start(first));

test('a turn is only queued, until it is told to start', () => {
  given()
    .when(queueTurn(first))
    .thenEmits(event('lane.turn-queued', { turn: first, ahead: 0 }));
  queued.when(start(first)).thenEmits(event('lane.turn-started', { turn: first }));
});

test('a busy lane counts those ahead', () => {
  const turn = aTurn();
  busy.when(queueTurn(turn)).thenEmits(event('lane.turn-queued', { turn, ahead: 3 }));
});

test('one turn runs at a time, the oldest first', () => {
  busy.when(start(second)).thenNothing();
  busy.after(endTurn(first, finished)).when(start(third)).thenNothing();
  busy
    .after(endTurn(first, finished))
    .when(start(second))
    .thenEmits(event('lane.turn-started', { turn: second }));
});

test('a turn that waits can be ended', () =>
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
  const full = given().after(...Array.from({ length: MAX_WAITING }, () => queueTurn(aTurn())));
  full.when(queueTurn(aTurn({ messageTs: '2.0' }))).thenRefused('too-many-waiting');
  full.when(queueTurn(first)).thenEmits(event('lane.turn-queued', { turn: first, ahead: MAX_WAITING }));
});

test("one member's paused messages do not fill the lane for another", () => {
  const turns = Array.from({ length: MAX_WAITING }, () => aTurn());
  const full = given().after(...turns.flatMap((turn) => [queueTurn(turn), pause(turn)]));
  const turn = aTurn({ requester: 'ben', messageTs: '2.0' });
  full.when(queueTurn(turn)).thenEmits(event('lane.turn-queued', { turn, ahead: 0 }));
});

test('paused turns let others by, and keep their place', () => {
  const paused = queued.after(pause(first), pause(second));
  paused.when(start(first)).thenNothing();
  expect(frontOf(paused.state).turn).toEqual(third);
  expect(frontOf(paused.after(resume(second), resume(first)).state).turn).toEqual(first);
});

test('a turn is paused once, and resumed once', () => {
  queued.after(pause(first)).when(pause(first)).thenNothing();
  queued.after(pause(first), resume(first)).when(resume(first)).thenNothing();
  busy.after(pause(first, true)).when(pause(first, true)).thenNothing();
});

test('a turn paused midway ends, and its rest waits first in line with a new message', () => {
  const { running, waiting } = busy.after(pause(first, true)).state;
  expect(running).toBeUndefined();
  expect(waiting[0]).toMatchObject({
    paused: true,
    turn: { conversationId: first.conversationId, prompt: 'chief-ada.go-on-after-cap' },
  });
  expect(waiting[0].turn.id).not.toBe(first.id);
});

test('a turn that started meanwhile is not paused as if it had not', () => busy.when(pause(first)).thenNothing());

test("a job's turn only ends, so that its place is freed", () => {
  const turn = aTurn({ agent: { kind: 'engineer', projectId: 'shop', taskId: 't', jobId: 'j', resumed: false } });
  given()
    .after(queueTurn(turn))
    .when(pause(turn))
    .thenEmits(event('lane.turn-ended', { turn, outcome: { status: 'paused', cap, unstarted: true } }));
});
