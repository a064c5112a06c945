import { expect, test } from '@jest/globals';
import { NoteCapReached, RaiseCap, SetCaps } from '#contracts';
import { scenario } from '#eventing';
import { caps, limitOf } from './caps.js';
import { dayOf, daysBefore } from './day.js';

const { given, event } = scenario(caps);
const bens = { personId: 'ben', day: '2026-01-05' };
const set = (limits) => new SetCaps('acme', { ...limits, by: 'ada' });
const reach = (limit, cap = bens) => new NoteCapReached('acme', { ...cap, limit });
const raise = (limit) => new RaiseCap('acme', { ...bens, limit, by: 'ada' });
const reached = given().after(set({ workspace: 900, member: 100 }), reach(100));
const raised = reached.after(raise(200));

test('the owner is asked once for a cap and a day', () => {
  reached.when(reach(100)).thenNothing();
  const tomorrow = { ...bens, day: '2026-01-06' };
  reached.when(reach(100, tomorrow)).thenEmits(event('caps.reached', { ...tomorrow, limit: 100, again: false }));
});

test('a raise is for one member and one day', () => {
  expect(limitOf(raised.state, bens)).toBe(200);
  expect(limitOf(raised.state, { ...bens, personId: 'ada' })).toBe(100);
  expect(limitOf(raised.state, { ...bens, day: '2026-01-06' })).toBe(100);
  expect(limitOf(raised.state, { day: bens.day })).toBe(900);
});

test('a raised cap can be reached again, but not at its old limit', () => {
  raised.when(reach(100)).thenNothing();
  raised.when(reach(200)).thenEmits(event('caps.reached', { ...bens, limit: 200, again: true }));
});

test('a second click changes nothing', () => raised.when(raise(200)).thenNothing());
test('a raise cannot lower', () => raised.when(raise(150)).thenRefused('not-higher'));
test('a removed cap cannot be raised', () => raised.after(set({})).when(raise(300)).thenRefused('no-cap'));

test('a new cap replaces its own raise, and no other', () => {
  expect(limitOf(raised.after(set({ workspace: 900, member: 50 })).state, bens)).toBe(50);
  expect(limitOf(raised.after(set({ workspace: 800, member: 100 })).state, bens)).toBe(200);
});

test("days follow the operator's time zone", () => {
  const time = new Date('2026-03-01T02:00:00Z');
  expect([dayOf(time, 'UTC'), dayOf(time, 'America/New_York')]).toEqual(['2026-03-01', '2026-02-28']);
  expect(daysBefore('2026-03-01', 29)).toBe('2026-01-31');
});
