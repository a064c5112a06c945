import { z } from 'zod';
import { Id, Repo, TextRef } from './ids.js';
import { command, event } from './message.js';

/** An issue on GitHub, or a pull request's conversation. */
export const IssueAddress = z.object({ repo: Repo, issue: z.number().int() });
export type IssueAddress = z.infer<typeof IssueAddress>;

const commentId = z.number().int();
const received = IssueAddress.extend({
  commentId,
  author: z.object({ id: z.number().int(), login: z.string() }),
  text: TextRef,
});
export type ReceivedComment = z.infer<typeof received>;

/** A comment that the app keeps on an issue: one for each task, and one for each person it had to turn down. */
export const Notice = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('status'), taskId: Id }),
  z.object({ kind: z.literal('explanation'), githubId: z.number().int(), reason: z.string() }),
]);
export type Notice = z.infer<typeof Notice>;

const route = z.object({ commentId, handoffId: Id });
const wanted = IssueAddress.extend({ notice: Notice });
const posted = z.object({ key: Id, commentId });

export class ReceiveComment extends command('issue.receive-comment', received) {}
/** The first route stays, so a comment that is handled again cannot reach a second task. */
export class RouteComment extends command('issue.route-comment', route) {}
export class WantNotice extends command('issue.want-notice', wanted) {}
export class RecordNotice extends command('issue.record-notice', posted) {}

export const IssueEvent = z.discriminatedUnion('type', [
  event('issue.comment-received', received),
  event('issue.comment-routed', route),
  event('issue.notice-wanted', wanted),
  event('issue.notice-posted', posted),
]);
export type IssueEvent = z.infer<typeof IssueEvent>;
