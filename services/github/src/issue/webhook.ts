import { z } from 'zod';
import { parseOrRefuse, ReceiveComment, ReceiveWebhook, Refusal, Repo } from '#contracts';
import { causedBy, handler } from '#eventing';
import { GitHubApi } from '../api/github-api.js';
import { noticePush } from '../repo/push-webhook.js';
import { issue, issueIdOf } from './issue.js';
import type { CommentText } from './request.js';

const CommentWebhook = z.object({
  action: z.string(),
  repository: z.object({ full_name: Repo }),
  issue: z.object({ number: z.int(), title: z.string(), body: z.string().nullable() }),
  comment: z.object({
    id: z.int(),
    body: z.string(),
    user: z.object({ id: z.int(), login: z.string(), type: z.string() }).nullable(),
  }),
});

/** Waits for neither GitHub nor another service, because GitHub waits ten seconds and never tries again. */
export const receiveWebhook = handler(ReceiveWebhook, async ({ data }, { get, send, store, texts }) => {
  await get(GitHubApi).checkSignature(data.body, data.signature);
  if (data.event === 'push') noticePush(jsonIn(data.body), send);
  if (data.event !== 'issue_comment') return {};
  const { action, comment, ...about } = parseOrRefuse(CommentWebhook, jsonIn(data.body), 'issue_comment webhook');
  // Any writer can edit another's comment, so only the first wording is its author's.
  if (action !== 'created' || comment.user?.type !== 'User' || !comment.body.includes('@')) return {};

  const address = { repo: about.repository.full_name, issue: about.issue.number };
  const issueId = issueIdOf(address);
  if ((await store.load(issue, issueId))?.received[comment.id]) return {};
  const words: CommentText = { comment: comment.body, title: about.issue.title, description: about.issue.body ?? '' };
  const text = await texts.put(issueId, `comment-${comment.id}`, JSON.stringify(words));
  const receive = new ReceiveComment(issueId, { ...address, commentId: comment.id, author: comment.user, text });
  await causedBy({ causationId: `github-comment-${comment.id}`, actor: `github-${comment.user.id}` }, () =>
    send(receive),
  );
  return {};
});

function jsonIn(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new Refusal('invalid', "The webhook's body is not JSON.");
  }
}
