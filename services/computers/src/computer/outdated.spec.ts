import { test } from '@jest/globals';
import { RECENT_USE, StopOutdatedComputer } from '#contracts';
import { scenario } from '#eventing';
import { computer } from './computer.js';

const { given, event } = scenario(computer);
const [BEFORE, NOW, AFTER] = ['00', '01', '02'].map((hour) => `2030-01-01T${hour}:00:00.000Z`);
const on = [event('computer.start-wanted', {}), event('computer.started', {})];
const heldUntil = (until) => event('computer.held', { holder: 'command', until });
const move = new StopOutdatedComputer('c', { now: NOW });

test('an unused computer stops for a new image, in a way that a new turn calls off', () =>
  given(...on, heldUntil(BEFORE), event('computer.held', { holder: RECENT_USE, until: '2999-01-01T00:00:00.000Z' }))
    .when(move)
    .thenEmits(
      event('computer.stop-wanted', { reason: 'The computer was stopped to move it to a new image.', forced: false }),
    ));

test.each([event('computer.used', { turnId: 't' }), heldUntil(AFTER)])('it is spared after $type', (use) =>
  given(...on, use)
    .when(move)
    .thenRefused('in-use'),
);

test('one that is off needs nothing', () => given().when(move).thenNothing());
