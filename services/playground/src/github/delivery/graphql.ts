import express, { Router } from 'express';
import { z } from 'zod';
import { credentialOf, reachableRepo, tokenNamed } from '../auth.js';
import { nodeId } from '../rest/links.js';
import { fullName, type Issue, type Store } from '../store.js';

const EditQuery = z.object({
  query: z.string().regex(/node\(id: \$id\) \{ \.\.\. on Comment \{ lastEditedAt \} \}/),
  variables: z.object({ id: z.string() }),
});

const nodesOf = (issue: Issue): (readonly [string, { editedAt?: string }])[] => [
  [nodeId('Issue', issue.id), issue],
  [nodeId('PullRequest', issue.id), issue],
  ...issue.comments.map((comment) => [nodeId('IssueComment', comment.id), comment] as const),
  ...(issue.reviews ?? []).map(({ id }) => [nodeId('PullRequestReview', id), {}] as const),
  ...(issue.reviewComments ?? []).map((comment) => [nodeId('PullRequestReviewComment', comment.id), comment] as const),
];

/** Answers one query: when a comment or a body was last edited, which REST does not say. */
export function graphqlRoute(store: Store): Router {
  return Router().post('/', express.json(), (request, response) => {
    const token = tokenNamed(store, credentialOf(request));
    if (!token) return void response.status(401).json({ message: 'Bad credentials' });
    const id = EditQuery.safeParse(request.body).data?.variables.id;
    if (!id) return void response.json({ errors: [{ message: 'The playground answers only for lastEditedAt.' }] });
    const repos = store.state.repos.filter((repo) => reachableRepo(store, token, fullName(repo)));
    const node = new Map(repos.flatMap(({ issues }) => issues.flatMap(nodesOf))).get(id);
    if (node) return void response.json({ data: { node: { lastEditedAt: node.editedAt ?? null } } });
    const message = `Could not resolve to a node with the global id of '${id}'`;
    response.json({ data: { node: null }, errors: [{ type: 'NOT_FOUND', path: ['node'], message }] });
  });
}
