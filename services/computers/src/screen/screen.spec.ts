import { expect, test } from '@jest/globals';
import { HandBack, TakeControl } from '#contracts';
import { scenario } from '#eventing';
import { NEW_COMPUTER } from '../computer/computer.state.js';
import { powerOf } from './power.js';
import { screen } from './screen.js';

const { given, event } = scenario(screen);
const ada = { viewerId: 'tab-1', personId: 'ada', since: '2026-01-05T09:30:00.000Z' };
const ben = { ...ada, viewerId: 'tab-2', personId: 'ben' };
const taken = event('screen.taken', ada);
const handedBack = event('screen.handed-back', { viewerId: 'tab-1', personId: 'ada', how: 'gone' });
const take = (driver) => new TakeControl('pc', driver);
const leave = (viewerId) => new HandBack('pc', { viewerId, how: 'gone' });

test('a free screen can be taken', () => given().when(take(ada)).thenEmits(taken));
test('a second press changes nothing', () => given(taken).when(take(ada)).thenNothing());
test('nobody else can take it', () => given(taken).when(take(ben)).thenRefused('has-driver'));
test("nor can the driver's other tab", () =>
  given(taken)
    .when(take({ ...ada, viewerId: 'tab-3' }))
    .thenRefused('has-driver'));
test('the driver hands back', () => given(taken).when(leave('tab-1')).thenEmits(handedBack));
test("late word of one driver's leaving does not unseat the next", () =>
  given(taken, handedBack, event('screen.taken', ben)).when(leave('tab-1')).thenNothing());

const stopped = { ...NEW_COMPUTER, status: 'stopped' };
test.each([
  ['a bot that has never run', 'bot-a', undefined, true],
  ['a job that has not begun', 'task-a', undefined, false],
  ['a parked job', 'task-a', { ...stopped, lastJobId: 'job' }, true],
  ['a job that has ended', 'task-a', { ...stopped, lastJobId: 'job', endedJobs: ['job'] }, false],
  ['a deleted bot', 'bot-a', { ...stopped, retired: true }, false],
])('whether the computer of %s can be woken', (_name, id, state, canWake) => {
  expect(powerOf(id, state)).toEqual({ power: 'asleep', canWake });
});
