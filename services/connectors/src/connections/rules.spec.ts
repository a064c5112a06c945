import { describe, test } from '@jest/globals';
import { BeginCliRun, EndCliRun, NoteConnection } from '#contracts';
import { scenario } from '#eventing';
import { cliRun } from './cli-run.js';
import { connected } from './connection.js';

const jira = { personId: 'ada', name: 'jira' };

describe('a connection', () => {
  const { given, event } = scenario(connected);
  const [saved, removed] = [event('connection.saved', jira), event('connection.removed', jira)];
  const turn = (on: boolean) => new NoteConnection('ada', { ...jira, on });

  test('is noted again when it is edited', () => given(saved).when(turn(true)).thenEmits(saved));
  test('can be removed', () => given(saved).when(turn(false)).thenEmits(removed));
  test('is removed only once', () => given(saved, removed).when(turn(false)).thenNothing());
});

describe('a run', () => {
  const { given, event } = scenario(cliRun);
  const run = { ...jira, botId: 'chief', turnId: 'turn', words: ['acli'], reads: true };
  const exit = { turnId: 'turn', exitCode: 0 };
  const [begun, ended] = [event('cli-run.begun', run), event('cli-run.ended', exit)];

  test('is logged once', () => given(begun).when(new BeginCliRun('run', run)).thenNothing());
  test('ends', () => given(begun).when(new EndCliRun('run', exit)).thenEmits(ended));
  test('ends once', () => given(begun, ended).when(new EndCliRun('run', exit)).thenNothing());
  test('cannot end unbegun', () => given().when(new EndCliRun('run', exit)).thenNothing());
});
