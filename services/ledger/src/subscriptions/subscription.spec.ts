import { describe, expect, test } from '@jest/globals';
import { CloseSubscription, OpenSubscription, PauseSubscription, RecordCheck, RecordFailedCheck } from '#contracts';
import { ResumeSubscription } from '#contracts';
import { subscription } from './subscription.js';

const at = (minutes) => new Date(Date.parse('2026-03-02T08:00:00Z') + minutes * 60_000).toISOString();
const bad = (subject, minute, version = `v${minute}`) => ({
  subject,
  version,
  at: at(minute),
  isFine: false,
  text: 'p.t',
});
const fine = (subject, minute) => ({ ...bad(subject, minute), isFine: true });
const many = (count, first) => Array.from({ length: count }, (_, index) => bad(`s${first + index}`, first + index));

function opened(sightings = [], { partial = false, timing = { minutes: 5 } } = {}) {
  const it = {
    state: undefined,
    events: [],
    /** Gives the events' names. */
    run(command) {
      it.events = subscription.decide(it.state, command);
      it.state = it.events.reduce(subscription.evolve, it.state);
      return it.events.map(({ type }) => type.replace('subscription.', ''));
    },
    /** Gives the subjects that got a task. */
    check(minute, sightings, more = {}) {
      const reading = { sightings, partial: false };
      it.run(new RecordCheck('s', { now: at(minute), after: it.state.checks, reading, ...more }));
      return it.fired().map(({ mark }) => mark.subject);
    },
    fail: (minute) => it.run(new RecordFailedCheck('s', { now: at(minute), after: it.state.checks, problem: 'Down' })),
    fired: () => it.events.filter(({ type }) => type === 'subscription.fired').map(({ data }) => data),
  };
  const reading = { sightings, partial };
  it.run(new OpenSubscription('s', { projectId: 'p', member: 'ada', source: 'p.s', timing, now: at(0), reading }));
  return it;
}

describe('a polled source', () => {
  test('the first reading only takes note', () => {
    const it = opened([bad('a', -5)]);
    expect(it.fired()).toEqual([]);
    expect(it.check(5, [bad('a', -5)])).toEqual([]);
    expect(it.state.nextAt).toBe(at(10));
  });

  test('a change makes one task, which knows of the one before', () => {
    const it = opened();
    expect(it.check(5, [bad('a', 1), fine('b', 1)])).toEqual(['a']);
    const [first] = it.fired();
    expect(it.check(10, [bad('a', 1)])).toEqual([]);
    it.check(15, [fine('a', 11)]);
    it.check(20, [bad('a', 16)]);
    expect(it.fired()).toMatchObject([{ earlier: first.taskId }]);
    expect(it.fired()[0].taskId).not.toBe(first.taskId);
  });

  test('what leaves the results and comes back, or comes from a lagging index, is no news', () => {
    const it = opened([bad('a', -1)]);
    it.check(5, []);
    expect([...it.check(10, [bad('a', -1)]), ...it.check(15, [bad('a', -9)])]).toEqual([]);
  });

  test('failed runs that get no task of their own are counted, once', () => {
    const failedAt = (...minutes) => ({ overtaken: minutes.map(at) });
    const it = opened([{ ...bad('a', -5), ...failedAt(-9) }]);
    expect(it.state.folded).toBeUndefined();
    expect(it.check(5, [{ ...bad('a', 3), ...failedAt(-9, -5, 1, 2) }])).toEqual(['a']);
    expect(it.state.folded).toBe(2);
    const mended = { ...fine('a', 7), ...failedAt(-9, -5, 1, 2, 3, 6) };
    expect([...it.check(10, [mended]), ...it.check(15, [mended])]).toEqual([]);
    expect(it.state.folded).toBe(3);
  });

  test('a change that the last task covers is counted and makes none', () => {
    const it = opened();
    it.check(5, [bad('a', 1)]);
    expect(it.check(10, [{ ...bad('a', 6), coveredBy: 'task' }])).toEqual([]);
    expect(it.check(15, [bad('a', 6)])).toEqual([]);
    expect(it.state.folded).toBe(1);
  });

  test('an issue on two pages makes one task', () => {
    expect(opened().check(5, [bad('a', 2), bad('a', 1)])).toEqual(['a']);
  });

  test('an old issue is news when it begins to match, but not when it slides into a partial reading', () => {
    expect(opened([bad('a', -5)]).check(5, [bad('old', -99)])).toEqual(['old']);
    expect(opened([bad('a', -5)], { partial: true }).check(5, [bad('old', -99), bad('new', 1)])).toEqual(['new']);
  });

  test('memory is bounded, and what it forgets does not come back as news', () => {
    const it = opened(many(600, -600));
    expect(it.state.memory.marks).toHaveLength(500);
    expect(it.check(5, many(600, -600))).toEqual([]);
  });

  test('of two checks at once, only the first counts', () => {
    const it = opened();
    const after = it.state.checks;
    it.check(5, [bad('a', 1)]);
    expect(it.check(5, [bad('a', 2)], { after })).toEqual([]);
  });

  test('failures back off and lose nothing', () => {
    const it = opened();
    const waits = [1, 2, 3, 4, 5, 6].map(() => it.fail(0) && it.state.nextAt);
    expect(waits).toEqual([5, 10, 20, 40, 60, 60].map(at));
    expect(it.check(60, [bad('a', 1)])).toEqual(['a']);
    expect(it.events[0].type).toBe('subscription.recovered');
    expect(it.state).toMatchObject({ problem: undefined, failures: 0 });
  });

  test('a failure never makes a slow subscription poll faster than it would', () => {
    const it = opened([], { timing: { minutes: 600 } });
    it.fail(0);
    expect(it.state.nextAt).toBe(at(600));
  });
});

describe('damping', () => {
  const flapped = () => {
    const it = opened();
    for (const minute of [1, 2, 3]) expect(it.check(minute, [bad('a', minute)])).toEqual(['a']);
    return it;
  };

  test('a subject that flaps waits without holding up others, and then gets one task', () => {
    const it = flapped();
    expect(it.check(4, [bad('a', 4), bad('b', 4)])).toEqual(['b']);
    expect(it.state).toMatchObject({ hold: 'damped', waiting: 1 });
    expect(it.check(360, [bad('a', 9)])).toEqual([]);
    expect(it.events.map(({ type }) => type)).toEqual(['subscription.checked']);
    expect(it.check(361, [bad('a', 9)])).toEqual(['a']);
    expect(it.state).toMatchObject({ hold: undefined, waiting: 0 });
  });

  test('one that recovers meanwhile gets none', () => {
    const it = flapped();
    it.check(4, [bad('a', 4)]);
    expect(it.check(400, [fine('a', 5)])).toEqual([]);
    expect(it.state.hold).toBeUndefined();
  });

  test('a flood comes twelve an hour, oldest first, and all of it comes', () => {
    const [it, flood] = [opened(), many(20, 1)];
    const rounds = [30, 35, 90, 200].map((minute) => it.check(minute, flood.toReversed()));
    expect(rounds.map(({ length }) => length)).toEqual([12, 0, 8, 0]);
    expect(rounds.flat()).toEqual(flood.map(({ subject }) => subject));
  });

  test('what a cap held back comes once it is lifted', () => {
    const it = opened();
    expect(it.check(5, [bad('a', 1)], { hold: 'cap' })).toEqual([]);
    expect(it.state).toMatchObject({ hold: 'cap', readAt: at(0) });
    expect(it.check(10, [bad('a', 1)])).toEqual(['a']);
  });
});

describe('a schedule', () => {
  const hourly = () => opened([], { timing: { cron: '0 * * * *', zone: 'UTC' } });

  test('fires from its first due time on, and does not flap', () => {
    const it = hourly();
    for (const minute of [60, 120, 180, 240, 300]) {
      expect(it.state.dueAt).toBe(at(minute));
      expect(it.check(minute, [bad('schedule', minute)])).toHaveLength(1);
    }
  });

  test('stays due while it is held, and the times that it missed make one task', () => {
    const it = hourly();
    it.check(60, [bad('schedule', 60)], { hold: 'busy' });
    expect(it.state).toMatchObject({ dueAt: at(60), nextAt: at(61) });
    expect(it.check(250, [bad('schedule', 60)])).toHaveLength(1);
    expect(it.state.dueAt).toBe(at(300));
  });

  test('is refused if it never comes', () => {
    expect(() => opened([], { timing: { cron: '0 0 30 2 *', zone: 'UTC' } })).toThrow('never comes');
  });
});

test('a pause drops a check on its way, and whoever resumes takes note afresh as themselves', () => {
  const it = opened();
  const after = it.state.checks;
  it.run(new PauseSubscription('s', {}));
  expect(it.check(5, [bad('a', 1)], { after })).toEqual([]);
  it.run(new ResumeSubscription('s', { by: 'ben', now: at(9) }));
  expect(it.run(new ResumeSubscription('s', { by: 'dee', now: at(9) }))).toEqual([]);
  expect(it.check(10, [bad('a', 1)])).toEqual([]);
  it.check(15, [bad('a', 11)]);
  expect(it.fired()).toMatchObject([{ member: 'ben' }]);
});

test('a removed one stays removed', () => {
  const it = opened();
  const remove = () => it.run(new CloseSubscription('s', { by: 'ben' }));
  expect([remove(), remove()]).toEqual([['closed'], []]);
  expect(it.check(5, [bad('a', 1)])).toEqual([]);
  expect(() => it.run(new ResumeSubscription('s', { by: 'ben', now: at(9) }))).toThrow('no such subscription');
});
