import { expect, test } from '@jest/globals';
import { BeginLanding, CloseWithProject, LinkPullRequest, OpenTask, SetStatus } from '#contracts';
import { scenario } from '#eventing';
import { task } from '../task/task.js';

const filing = { projectId: 'shop', title: 'A footer', requester: 'ada', conversationId: 'c', detail: 'shop.t' };
const open = scenario(task)
  .given()
  .after(new OpenTask('t', { ...filing, number: 1, repo: 'acme/shop', branch: 'footer' }));
const close = new CloseWithProject('t', { project: 'shop' });

test('an open task is abandoned with its project, once, and its question goes', () => {
  const closed = open.after(new SetStatus('t', { status: 'needs_input', question: 'Which?' }), close);
  expect(closed.state).toMatchObject({ status: 'abandoned', question: undefined, deletedProject: 'shop' });
  closed.when(close).thenNothing();
});

test('a done task stays done, and nothing lands on it or reopens it', () => {
  const closed = open.after(new SetStatus('t', { status: 'done' }), close);
  closed.when(new BeginLanding('t', { approvalId: 'a' })).thenRefused('task-closed');
  const link = new LinkPullRequest('t', { number: 2, url: 'https://github.com/acme/shop/pull/2', sha: 'a'.repeat(40) });
  expect(closed.after(link).state?.status).toBe('done');
});
