import { test } from '@jest/globals';
import { ReceiveComment, RecordNotice, RouteComment } from '#contracts';
import { scenario } from '#eventing';
import { issue, MENTIONS_A_DAY } from './issue.js';

const { given, event } = scenario(issue);
const comment = { repo: 'acme/shop', issue: 1, commentId: 7, author: { id: 1001, login: 'ada' }, text: 'i1.c7' };
const received = event('issue.comment-received', comment);
const routed = event('issue.comment-routed', { commentId: 7, handoffId: 'h1' });
const posted = event('issue.notice-posted', { key: 'status-t1', commentId: 8 });

test('a comment is received once', () => {
  given().when(new ReceiveComment('i1', comment)).thenEmits(received);
  given(received, routed).when(new ReceiveComment('i1', comment)).thenNothing();
});

test('a comment keeps its first route', () => {
  given(received)
    .when(new RouteComment('i1', { commentId: 7, handoffId: 'h1' }))
    .thenEmits(routed);
  given(received, routed)
    .when(new RouteComment('i1', { commentId: 7, handoffId: 'h2' }))
    .thenNothing();
});

test('a notice is recorded again only when it had to be posted anew', () => {
  const anew = { key: 'status-t1', commentId: 9 };
  given(posted)
    .when(new RecordNotice('i1', { ...anew, commentId: 8 }))
    .thenNothing();
  given(posted).when(new RecordNotice('i1', anew)).thenEmits(event('issue.notice-posted', anew));
});

test("one person's mentions on an issue are limited for a day", () => {
  const by = (commentId, githubId, at) => ({
    commentId,
    handoffId: 'h',
    asked: { githubId, at: `2026-12-${at}:00:00Z` },
  });
  const many = Array.from({ length: MENTIONS_A_DAY }, (_, id) => event('issue.comment-routed', by(id, 1, '24T10')));
  given(...many)
    .when(new RouteComment('i1', by(99, 1, '25T09')))
    .thenRefused('too-many-mentions');
  for (const allowed of [by(99, 2, '25T09'), by(99, 1, '25T10')]) {
    given(...many)
      .when(new RouteComment('i1', allowed))
      .thenEmits(event('issue.comment-routed', allowed));
  }
});
