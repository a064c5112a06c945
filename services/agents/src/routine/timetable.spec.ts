import { describe, expect, test } from '@jest/globals';
import { BeginRun, EndCheck, FinishRun, isLate, MoveRun, OrderRoutine, PutRoutine, ReportNews } from '#contracts';
import { Replan } from '#contracts';
import { dueAtOf, nextThree } from './routine.js';
import { parseSchedule, scheduleOfCheck } from './schedule.js';
import { timetable } from './timetable.js';

const time = (short) => new Date(`2026-${short}Z`).toISOString();
const origin = { thread: { channel: 'dm', ts: '1.0' }, conversationId: 'c', computerId: 'bot-b' };

/** Keeps only what was stored, and builds the state afresh for each command, as a restart does. */
function bot() {
  const events = [];
  const state = () => JSON.parse(JSON.stringify(events)).reduce((all, event) => timetable.evolve(all, event), []);
  const send = (command) => {
    const decided = timetable.decide(state(), command);
    events.push(...decided);
    return decided;
  };
  const get = (id = 'r') => state().find(({ routineId }) => routineId === id);
  const ofRun = (routineId = 'r') => ({ routineId, runId: get(routineId).run.id });
  const put = (schedule, now, fields = {}) =>
    send(
      new PutRoutine('b', {
        routineId: 'r',
        owner: 'ada',
        name: 'b.n',
        prompt: 'b.p',
        schedule,
        now: time(now),
        ...fields,
      }),
    );
  const begin = (now, routineId = 'r') => send(new BeginRun('b', { routineId, now: time(now) }))[0]?.data.run;
  const finish = (now, status = 'succeeded', id = 'r') =>
    send(new FinishRun('b', { ...ofRun(id), outcome: { status, at: time(now) } })).map(({ type }) => type);
  return {
    send,
    get,
    ofRun,
    put,
    begin,
    finish,
    cron: (cron, now, { zone = 'UTC', ...fields } = {}) => put(parseSchedule({ cron, zone }), now, fields),
    check: (timing, routineId = 'r') =>
      put(scheduleOfCheck(timing, 'UTC', time('06-01T00:00')), '06-01T00:00', { origin, routineId }),
    order: (order, now, owner = 'ada') => send(new OrderRoutine('b', { routineId: 'r', owner, order, now: time(now) })),
    move: (stage, now) => send(new MoveRun('b', { ...ofRun(), stage, turn: { id: 't', laneId: 'l' }, at: time(now) })),
    run: (now, status = 'succeeded') => (begin(now) ? finish(now, status) : undefined),
    count: (type) => events.filter((event) => event.type === `timetable.${type}`).length,
  };
}

describe('due times', () => {
  test('after a restart at 15:00, a 07:00 routine runs at 07:00 tomorrow', () => {
    const { cron, run, begin } = bot();
    cron('0 7 * * *', '06-01T06:00');
    run('06-01T07:00');
    expect(begin('06-01T15:00')).toBeUndefined();
    expect(begin('06-02T06:59:59')).toBeUndefined();
    expect(isLate(begin('06-02T07:00:01'))).toBe(false);
  });

  test('one that ran at 22:00 does not run again at 22:30, nor when the clock is set back', () => {
    const { cron, run, order, count, get } = bot();
    cron('0 22 * * *', '06-01T12:00');
    for (const now of ['22:00', '22:30', '21:59', '22:00']) run(`06-01T${now}`);
    order('pause', '06-01T21:00');
    order('resume', '06-01T21:00');
    cron('0 22 * * *', '06-01T21:00', { prompt: 'b.other' });
    run('06-01T22:00');
    expect(count('run-begun')).toBe(1);
    expect(get().nextAt).toBe(time('06-02T22:00'));
  });

  test('a clock that leaps ahead and comes back does not silence it, or repeat the time that ran early', () => {
    const { cron, run, send, get, count } = bot();
    const replan = (now) => send(new Replan('b', { routineId: 'r', now: time(now) }));
    cron('0 22 * * *', '06-01T12:00');
    run('12-01T12:00');
    run('12-01T22:00');
    expect(replan('12-01T09:00')).toEqual([]);
    replan('06-01T13:00');
    expect(get().nextAt).toBe(time('06-02T22:00'));
    run('06-02T22:00');
    expect(count('run-begun')).toBe(3);
    // These days really passed, one run at a time.
    expect(replan('05-01T00:00')).toEqual([]);
  });

  test('21:00 in Sao Paulo has not come at 17:12 there', () => {
    const { cron, begin } = bot();
    cron('0 21 * * *', '06-01T12:00', { zone: 'America/Sao_Paulo' });
    for (const now of ['20:12', '21:00', '23:59']) expect(begin(`06-01T${now}`)).toBeUndefined();
    expect(begin('06-02T00:00')).toBeDefined();
  });

  test('a time that was missed runs once, and is late', () => {
    const { cron, begin, finish } = bot();
    cron('30 8 * * *', '06-01T08:29:47');
    const run = begin('06-01T08:31:05');
    expect([isLate(run), run.dueAt, run.merged]).toEqual([true, time('06-01T08:30'), false]);
    finish('06-01T08:31:06');
    expect(begin('06-01T08:31:07')).toBeUndefined();
  });

  test('a week of missed times is one run', () => {
    const { cron, begin, get } = bot();
    cron('* * * * *', '06-01T00:00');
    expect(begin('06-08T00:00:30')).toMatchObject({ dueAt: time('06-01T00:01'), merged: true });
    expect(get().nextAt).toBe(time('06-08T00:01'));
  });

  test('a yearly routine made in June wants nothing until January', () => {
    const { cron, get } = bot();
    cron('0 0 1 1 *', '06-01T00:00');
    expect(dueAtOf(get())).toBe('2027-01-01T00:00:00.000Z');
    expect(nextThree(get(), time('06-01T00:00')).map((next) => next.slice(0, 4))).toEqual(['2027', '2028', '2029']);
  });

  test('a schedule that never fires is refused', () => {
    const { cron, put } = bot();
    expect(() => cron('0 0 30 2 *', '06-01T00:00')).toThrow('never run');
    expect(() => put(parseSchedule({ at: '2026-05-01 09:00', zone: 'UTC' }), '06-01T00:00')).toThrow('has passed');
  });

  test('a single time runs once, also when it passed during a pause', () => {
    const { put, run, order, count } = bot();
    put(parseSchedule({ at: '2026-06-01 09:00', zone: 'UTC' }), '06-01T00:00');
    order('pause', '06-01T01:00');
    expect(run('06-01T09:00')).toBeUndefined();
    order('resume', '06-01T10:00');
    for (const now of ['06-01T10:00', '06-02T09:00']) run(now);
    expect(count('run-begun')).toBe(1);
  });

  test('Run now works during a pause, and leaves the schedule alone', () => {
    const { cron, order, begin, get } = bot();
    cron('0 9 * * *', '06-01T00:00');
    order('pause', '06-01T01:00');
    order('run', '06-01T02:00');
    expect(order('run', '06-01T02:00')).toEqual([]);
    expect(begin('06-01T02:00')).toMatchObject({ requested: true });
    expect(get()).toMatchObject({ paused: 'asked', nextAt: time('06-01T09:00') });
  });
});

describe('runs', () => {
  test('a bot runs one at a time, and one that waits on a card holds up only itself', () => {
    const { cron, begin, move } = bot();
    for (const routineId of ['r', 'other']) cron('* * * * *', '06-01T00:00', { routineId });
    begin('06-01T00:01');
    expect(begin('06-01T00:01', 'other')).toBeUndefined();
    move('parked', '06-01T00:02');
    expect(begin('06-01T00:09')).toBeUndefined();
    expect(begin('06-01T00:09', 'other')).toBeDefined();
  });

  test('only running counts against its time', () => {
    const { cron, begin, move, get } = bot();
    cron('0 0 * * *', '06-01T12:00');
    begin('06-02T00:00');
    move('running', '06-02T00:05');
    move('parked', '06-02T00:07');
    move('running', '06-02T09:00');
    expect(get().run.usedMs).toBe(120_000);
  });

  test('five failures in a row pause a routine', () => {
    const { cron, run, get } = bot();
    cron('* * * * *', '06-01T00:00');
    for (let minute = 1; minute <= 9; minute++) run(`06-01T00:0${minute}`, minute === 5 ? 'succeeded' : 'failed');
    expect(get().paused).toBeUndefined();
    run('06-01T00:10', 'failed');
    expect([get().paused, dueAtOf(get())]).toEqual(['failures', undefined]);
  });

  test('nobody else gives it orders', () => {
    const { cron, order } = bot();
    cron('* * * * *', '06-01T00:00');
    expect(() => order('delete', '06-01T00:00', 'ben')).toThrow('no such routine');
  });

  test('at the limit a single time that has run makes room, and nothing else does', () => {
    const { cron, put, run, get } = bot();
    put(parseSchedule({ at: '2026-06-01 09:00', zone: 'UTC' }), '06-01T00:00');
    for (let index = 1; index < 25; index++) cron('0 * * * *', '06-01T00:00', { routineId: `r${index}` });
    const oneMore = () => cron('0 * * * *', '06-01T10:00', { routineId: 'more' });
    expect(oneMore).toThrow('25 routines');
    run('06-01T09:00');
    oneMore();
    expect(get()).toBeUndefined();
  });
});

describe('checks', () => {
  test.each([
    [{ maxRuns: 2 }, 2],
    [{ expiresAfterHours: 0.25 }, 3],
    [{ everyMinutes: undefined }, 1],
  ])('with %j one goes after %d runs', (bound, runs) => {
    const { check, run, count, get } = bot();
    check({ afterMinutes: 5, everyMinutes: 5, ...bound });
    for (const minute of ['05', '10', '15', '20', '25']) run(`06-01T00:${minute}`);
    expect([count('run-begun'), get()]).toEqual([runs, undefined]);
  });

  test('one that keeps failing says so once, and keeps its schedule', () => {
    const { check, run, count } = bot();
    check({ afterMinutes: 10, everyMinutes: 10 });
    const told = [1, 2, 3, 4, 5].map((tens) => (run(`06-01T00:${tens}0`, 'failed'), count('check-failing')));
    expect([told, count('run-begun')]).toEqual([[0, 0, 1, 1, 1], 5]);
  });

  test('a single check that fails is tried three times', () => {
    const { check, run, count, get } = bot();
    check({ afterMinutes: 10 });
    for (const tens of [1, 2, 3, 4]) run(`06-01T00:${tens}0`, 'failed');
    expect([count('run-begun'), count('check-failing'), get()]).toEqual([3, 1, undefined]);
  });

  test('a run reports once, and can end its check', () => {
    const { check, begin, finish, send, ofRun, get } = bot();
    check({ afterMinutes: 5, everyMinutes: 5 });
    begin('06-01T00:05');
    const report = () => send(new ReportNews('b', { ...ofRun(), news: 'b.news' }));
    send(new EndCheck('b', ofRun()));
    expect(report()).toHaveLength(1);
    expect(report).toThrow('reports once');
    finish('06-01T00:06');
    expect(get()).toBeUndefined();
  });

  test('a bot has ten at most', () => {
    const { check } = bot();
    for (let index = 0; index < 10; index++) check({ afterMinutes: 5 }, `c${index}`);
    expect(() => check({ afterMinutes: 5 })).toThrow('10 checks');
  });
});
