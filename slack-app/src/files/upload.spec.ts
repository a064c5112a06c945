import { expect, test } from '@jest/globals';
import { FailUpload, RecordUpload, StageUpload, WantUpload } from '#contracts';
import { scenario } from '#eventing';
import { uploads } from './upload.js';

const { given } = scenario(uploads);
const turn = {
  ...{ id: 't', conversationId: 'c', computerId: 'c', requester: 'ada', prompt: 'b.p' },
  agent: { kind: 'bot', botId: 'b' },
  audience: { kind: 'thread', channel: 'c', ts: '1.1' },
} as const;
const want = (id) => new WantUpload('t', { id, turn, name: 'b.n', blob: 'b/x' });
const fail = (id) => new FailUpload('t', { id, turn, name: 'b.n', reason: 'no' });
const stage = (fileId) => new StageUpload('t', { id: 'a', fileId });

test('a file is wanted once, and keeps the first id that Slack gave it', () => {
  given().after(want('a')).when(want('a')).thenNothing();
  expect(given().after(want('a'), stage('F1'), stage('F2')).state.a.fileId).toBe('F1');
});

test('a file that has arrived cannot fail', () =>
  given()
    .after(want('a'), new RecordUpload('t', { id: 'a' }))
    .when(fail('a'))
    .thenNothing());

test('the sixth file of a turn fails, and a failed one leaves its place free', () => {
  const full = given().after(...[...'abcde'].map(want));
  expect(full.after(want('f')).state.f).toEqual({ status: 'failed', reason: expect.stringContaining('5 files') });
  expect(full.after(fail('a'), want('f')).state.f.status).toBe('wanted');
});

test('an agent cannot fill the thread with failures', () =>
  given()
    .after(...[...'abcdefghijklmnopqrst'].map(fail))
    .when(fail('u'))
    .thenRefused('too-many-tries'));
