import { expect, test } from '@jest/globals';
import {
  DismissComputer,
  HoldComputer,
  RecordComputerDeath,
  RecordComputerRemoval,
  RecordComputerStart,
  RecordComputerStop,
  ReleaseComputer,
  RestartComputer,
  StopComputer,
  StopIdleComputer,
  StopStrayComputer,
  UseComputer,
} from '#contracts';
import { scenario } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { computer } from './computer.js';
import { dismissalsOfTask } from './dismissals.js';
import { release as releaseOf } from './use.js';

const { given, event } = scenario(computer);
const [EARLY, DUE] = ['2030-01-01T00:00:00.000Z', '2030-01-01T00:30:00.000Z'];

const use = (turnId, jobId?) => new UseComputer('c', { turnId, jobId });
const release = (turnId) => new ReleaseComputer('c', { turnId, idleUntil: DUE });
const dismiss = (jobId, keepDisk) => new DismissComputer('c', { jobIds: [jobId], keepDisk });
const idle = (now) => new StopIdleComputer('c', { now });
const death = (boot) => new RecordComputerDeath('c', { boot, reason: 'Died.' });
const started = new RecordComputerStart('c', {});
const stopped = new RecordComputerStop('c', {});
const restart = new RestartComputer('c', {});
const forceStop = new StopComputer('c', { reason: 'Deaf.' });

const used = (turnId) => event('computer.used', { turnId });
const startWanted = event('computer.start-wanted', {});
const inUse = given().after(use('t1', 'j1'), started);
const unused = inUse.after(release('t1'));
const statusAfter = (history, ...commands) => history.after(...commands).state.status;

test('the first turn starts it', () => given().when(use('t1')).thenEmits(used('t1'), startWanted));
test('a second turn shares it', () => inUse.when(use('t2')).thenEmits(used('t2')));
test('a turn counts once', () => inUse.when(use('t1')).thenNothing());
test('a turn that never ran releases nothing', () => inUse.when(release('t2')).thenNothing());

test('it stops when it has been idle long enough', () => {
  unused.when(idle(EARLY)).thenNothing();
  expect(statusAfter(unused, idle(DUE))).toBe('stopping');
});
test('it is not idle while any turn uses it', () => {
  unused.after(use('t2')).when(idle(DUE)).thenNothing();
  inUse.after(use('t2'), release('t1')).when(idle(DUE)).thenNothing();
});
test("a job's computer idles for five minutes, any other for as long as is set, and one at a cap hardly at all", () => {
  const agent = { kind: 'engineer', projectId: 'p', taskId: 't', jobId: 'j', resumed: false };
  const idleUntil = (turn, status) =>
    releaseOf({ data: { turn, outcome: { status } }, time: EARLY }, 1800).data.idleUntil;
  expect(idleUntil(aTurn({ agent }), 'parked')).toBe('2030-01-01T00:05:00.000Z');
  expect(idleUntil(aTurn(), 'finished')).toBe(DUE);
  expect(idleUntil(aTurn(), 'paused')).toBe('2030-01-01T00:00:15.000Z');
});
test('holds put the stop off until the last is over, and start nothing', () => {
  const LATER = '2030-01-01T01:00:00.000Z';
  const hold = (holder, until) => new HoldComputer('c', { holder, until });
  const held = unused.after(hold('build', LATER), hold('viewer', EARLY));
  held.when(idle(DUE)).thenNothing();
  expect(statusAfter(held, idle(LATER))).toBe('stopping');
  expect(statusAfter(held, hold('build', EARLY), idle(DUE))).toBe('stopping');
  unused.after(hold('viewer', EARLY)).when(idle(EARLY)).thenNothing();
  unused.after(forceStop, stopped).when(hold('build', LATER)).thenNothing();
});

test('a new turn calls off a stop or a removal, and their late records change nothing', () => {
  expect(statusAfter(unused, idle(DUE), use('t2'), stopped)).toBe('starting');
  const removed = new RecordComputerRemoval('c', {});
  expect(statusAfter(unused, dismiss('j1', false), use('t2', 'j2'), removed)).toBe('starting');
});
test('a forced stop goes ahead, and keeps its reason', () => {
  const stopping = inUse.after(forceStop, use('t2'));
  stopping.when(stopped).thenEmits(event('computer.stopped', { reason: 'Deaf.' }));
  stopping.after(stopped).when(restart).thenEmits(startWanted);
});
test('one that is off needs no stop', () => given().when(forceStop).thenNothing());
test('only one that should be off is a stray', () => {
  inUse.when(new StopStrayComputer('c', {})).thenNothing();
  expect(statusAfter(given(), new StopStrayComputer('c', {}))).toBe('stopping');
});

test.each([
  [true, 'stopping'],
  [false, 'removing'],
])(
  "wherever a job's end falls among its turn's events, the computer goes after the turn (keepDisk %s)",
  (keep, end) => {
    const turn = [use('t1', 'j1'), started, release('t1')];
    for (let at = 0; at <= turn.length; at++) {
      const commands = turn.toSpliced(at, 0, dismiss('j1', keep));
      expect(statusAfter(given(), ...commands.slice(0, -1))).toBe('running');
      expect(statusAfter(given(), ...commands)).toBe(end);
    }
  },
);
test("an earlier job's end leaves a later job's computer alone, even while that is parked", () => {
  expect(statusAfter(unused, use('t2', 'j2'), dismiss('j1', true))).toBe('running');
  expect(statusAfter(unused, use('t2', 'j2'), release('t2'), dismiss('j1', false))).toBe('running');
});
test("a stopped engineer's disk goes with its task", () => {
  expect(statusAfter(unused, dismiss('j1', true), stopped, dismiss('j1', false))).toBe('removing');
});
test.each([
  ['merged', {}, 1],
  ['abandoned', {}, 1],
  ['done', undefined, 1],
  ['done', {}, 0],
  ['in_progress', undefined, 0],
])('a task that is %s, with pull request %j, removes %i computers', (status, pullRequest, count) => {
  const jobs = [{ kind: 'engineer', jobId: 'j1' }];
  expect(dismissalsOfTask({ id: 't', status, pullRequest, jobs })).toHaveLength(count);
});

test('late news of a death cannot touch a later start', () => {
  inUse.after(death(1), restart, started).when(death(1)).thenNothing();
});
test('only a waiting turn restarts it', () => unused.after(death(1)).when(restart).thenNothing());
test('restarts are bounded, and a new turn gets its own', () => {
  const worn = inUse.after(...[1, 2, 3].flatMap((boot) => [death(boot), restart, started]), death(4));
  worn.when(restart).thenRefused('keeps-stopping');
  worn.after(use('t2'), started, death(5)).when(restart).thenEmits(startWanted);
});
