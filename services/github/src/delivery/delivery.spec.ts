import { expect, test } from '@jest/globals';
import { advanced, cursorAt, OVERLAP_MS, readFrom } from './cursors.js';
import { isNew } from './feeds.js';
import { Attempt, missedAmong } from './missed.js';
import { readDelivery } from './read-delivery.js';

const HOUR = 3_600_000;
const repo = 'acme/shop';
const sha = 'a'.repeat(40);
const user = { id: 1, login: 'ada', type: 'User' };
const issue = { number: 7, title: 'Bug', body: '@adjutant fix it', user };
const read = (event, fields) => readDelivery(event, { repository: { full_name: repo }, ...fields });

test.each([
  ['pull_request', { action: 'closed', pull_request: issue }, { number: 7 }],
  ['pull_request', { action: 'edited', pull_request: issue }, { number: 7 }],
  ['pull_request_review', { action: 'submitted', pull_request: issue }, { number: 7 }],
  ['check_run', { action: 'completed', check_run: { head_sha: sha } }, { sha }],
  ['check_suite', { action: 'completed', check_suite: { head_sha: sha } }, { sha }],
  ['status', { sha }, { sha }],
  ['push', { ref: 'refs/heads/a/b' }, { branch: 'a/b' }],
])('%s %j is only a nudge', (event, fields, nudge) => {
  expect(read(event, fields)).toEqual({ nudge: { repo, ...nudge } });
});

test.each([
  ['issues', { action: 'edited', issue }],
  ['issues', { action: 'transferred', issue }],
  ['issues', { action: 'opened', issue: { ...issue, body: null } }],
  ['issues', { action: 'opened', issue: { ...issue, user: null } }],
  ['issue_comment', { action: 'deleted' }],
  ['pull_request_review_comment', { action: 'edited' }],
  ['push', { ref: 'refs/tags/v1' }],
])('%s %j is no news', (event, fields) => {
  expect(read(event, fields)).toEqual({});
});

test("a reply on a line that is gone keeps its line and its thread's first comment", () => {
  const comment = { id: 9, user, body: '@adjutant', path: 'a', line: null, original_line: 3, in_reply_to_id: 5 };
  const { text } = read('pull_request_review_comment', { action: 'created', pull_request: issue, comment });
  expect(text.review).toEqual({ path: 'a', line: 3, threadId: 5 });
});

test("a review's summary is a text when it is submitted, and never when it is edited", () => {
  const textOf = (action, body) =>
    read('pull_request_review', { action, pull_request: issue, review: { id: 9, user, body } }).text;
  expect(textOf('submitted', '@adjutant why?')).toMatchObject({ kind: 'review', commentId: 9, onPullRequest: true });
  expect([textOf('edited', '@adjutant why?'), textOf('submitted', null)]).toEqual([undefined, undefined]);
});

test('a cursor stands still in a quiet repo, and passes neither its start nor the start of a reading', () => {
  const cursor = cursorAt(HOUR + 999);
  expect(readFrom(cursor)).toBe(HOUR);
  expect(advanced(cursor, [], 9 * HOUR)).toEqual(cursor);
  expect(advanced(cursor, [0], 9 * HOUR)).toEqual(cursor);
  expect(readFrom(advanced(cursor, [3 * HOUR, 2 * HOUR], 9 * HOUR))).toBe(3 * HOUR - OVERLAP_MS);
  expect(advanced(cursor, [10 * HOUR], 9 * HOUR).upTo).toBe(9 * HOUR);
});

test('only a review comment may have been written long before it shows, and none before the start', () => {
  const cursor = { start: HOUR, upTo: 9 * HOUR };
  expect(isNew({ createdAt: 9 * HOUR - 1000 }, cursor)).toBe(true);
  expect(isNew({ kind: 'body', createdAt: 2 * HOUR }, cursor)).toBe(false);
  expect(isNew({ kind: 'review-comment', createdAt: 2 * HOUR }, cursor)).toBe(true);
  expect(isNew({ kind: 'review-comment', createdAt: 0 }, cursor)).toBe(false);
});

test('a delivery is missed when no attempt arrived, whether refused or never answered', () => {
  const attempt = (id, guid, status_code, action = 'created') =>
    Attempt.parse({ id, guid, status_code, action, event: 'issue_comment', delivered_at: '2026-01-01T00:00:00Z' });
  const oldestFirst = [
    attempt(2n ** 53n + 1n, 'unanswered', 0),
    ...[attempt(2, 'sent again', 503), attempt(3, 'sent again', 204)],
    ...[attempt(4, 'twice', 401), attempt(5, 'twice', 502)],
    ...[attempt(6, 'taken', 0), attempt(7, 'an edit', 0, 'edited')],
  ];
  expect(missedAmong(oldestFirst.toReversed(), ['taken']).map(({ id }) => id)).toEqual(['9007199254740993', '4']);
});
