import { expect, test } from '@jest/globals';
import { EndBackgroundCommand, keepsCommands, RecordBackgroundStart } from '#contracts';
import { scenario } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { background } from './background.js';
import { turnAfter } from './turn-after.js';

const { given, event } = scenario(background);
const start = { turn: aTurn(), workerRun: 'run', text: 'bot.command', startedAt: '2030-01-01T00:00:00.000Z' };
const record = new RecordBackgroundStart('command', start);
const end = (how) => new EndBackgroundCommand('command', { how });

test('only the first ending counts, and a repeated start does not revive it', () => {
  given()
    .after(record)
    .when(end('stopped'))
    .thenEmits(event('background.ended', { ...start, how: 'stopped' }));
  given().after(record, end('stopped')).when(end('exited')).thenNothing();
  given().after(record, end('lost')).when(record).thenNothing();
});

const inRun = (quiet) => aTurn({ agent: { kind: 'bot', botId: 'b' }, routine: { id: 'r', runId: 'run', quiet } });

test("a routine's commands outlive its turn, and a check's do not", () => {
  expect([false, true].map((quiet) => keepsCommands(inRun(quiet)))).toEqual([true, false]);
});

test("the turn that a routine's command wakes is bound as a run is, but cannot end that run or use its grant", () => {
  const woken = turnAfter({ ...inRun(false), grant: 'card' }, 'next', 'b.report');
  expect(woken.routine).toEqual({ id: 'r', runId: 'next', quiet: false });
  expect(woken.grant).toBeUndefined();
});
