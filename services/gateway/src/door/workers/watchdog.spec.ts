import { afterEach, expect, jest, test } from '@jest/globals';
import { aTurn } from '../../../../../test/support/examples.js';
import { Watchdog } from './watchdog.js';

afterEach(() => jest.restoreAllMocks());

async function secondsUntilGivenUp(running, request) {
  const watchdog = new Watchdog({ stallSeconds: 300 }, { send: async () => [running] }, { request });
  const clock = jest.spyOn(performance, 'now');
  for (let seconds = 0; seconds < 3600; seconds += 10) {
    clock.mockReturnValue(seconds * 1000);
    if ((await watchdog.look()).length) return seconds;
  }
}
const absent = async () => undefined;
const deaf = () => Promise.reject(new Error('timeout'));

test('a computer has a quarter of an hour to start, so a six-minute start loses no message', async () =>
  expect(await secondsUntilGivenUp({ turn: aTurn() }, absent)).toBe(900));

test('one that has started has a minute to answer', async () => {
  expect(await secondsUntilGivenUp({ turn: aTurn(), workerRun: 'run' }, absent)).toBe(60);
  expect(await secondsUntilGivenUp({ turn: aTurn() }, deaf)).toBe(60);
});
