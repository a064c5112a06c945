import { expect, test } from '@jest/globals';
import { RecordComputerStart, RecordComputerStop, RestartComputer, RetireComputer } from '#contracts';
import { StopIdleComputer, UseComputer, WakeComputer } from '#contracts';
import { scenario } from '#eventing';
import { computer } from './computer.js';

const { given } = scenario(computer);
const [EARLY, DUE] = ['2030-01-01T00:00:00.000Z', '2030-01-01T00:30:00.000Z'];
const wake = new WakeComputer('c', { idleUntil: DUE });
const started = new RecordComputerStart('c', {});
const use = (turnId) => new UseComputer('c', { turnId });
const retire = (keepDisk) => new RetireComputer('c', { keepDisk });

test('woken with no turn, it runs and then idles out', () => {
  const awake = given().after(wake, started);
  expect(awake.state?.status).toBe('running');
  awake.when(new StopIdleComputer('c', { now: EARLY })).thenNothing();
  expect(awake.after(new StopIdleComputer('c', { now: DUE })).state?.status).toBe('stopping');
});

test('waking sets no time limit on a turn', () => given().after(use('t'), started).when(wake).thenNothing());

test('nothing starts a retired computer, and its disk can still be removed', () => {
  const retired = given().after(use('t'), started, retire(true), new RecordComputerStop('c', {}));
  expect(retired.state?.status).toBe('stopped');
  for (const command of [use('late'), wake, new RestartComputer('c', {})]) retired.when(command).thenNothing();
  expect(retired.after(retire(false), retire(true)).state?.status).toBe('removing');
});

test('one that never started is removed too, since it may have been handed a disk', () =>
  expect(given().after(retire(false)).state?.status).toBe('removing'));
