import { test } from '@jest/globals';
import { EndBackgroundCommand, RecordBackgroundStart } from '#contracts';
import { scenario } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { background } from './background.js';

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
