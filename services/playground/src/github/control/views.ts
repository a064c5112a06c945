import { Router } from 'express';
import { z } from 'zod';
import { latestRuns, latestStatuses, type CheckRun, type Ci, type Status } from '../checks/state.js';
import type { Commit } from '../git/bare-repository.js';
import { found } from '../errors.js';
import type { Site } from '../site.js';
import {
  fullName,
  isPull,
  type Branches,
  type Comment,
  type Issue,
  type Pull,
  type Repo,
  type Review,
  type ReviewComment,
} from '../store.js';
import { pullNamed, repoNamed } from './input.js';

type Shown<T extends Comment> = Omit<T, 'reactions'> & { reactions: string[] };

export interface IssueView extends Pick<Issue, 'number' | 'title' | 'body' | 'user' | 'state' | 'labels'> {
  reactions: string[];
  comments: Pick<Shown<Comment>, 'id' | 'user' | 'body' | 'reactions'>[];
}

export interface PullView extends IssueView, Pick<Branches, 'draft' | 'head' | 'fork' | 'base' | 'sha'> {
  merged: boolean;
  reviews: Review[];
  reviewComments: Shown<ReviewComment>[];
  /** Those of the head. */
  checks: CheckRun[];
  statuses: Status[];
}

export interface PullDetail extends PullView {
  commits: Commit[];
  diff: string;
  conflicts: string[];
  ci: Ci['mode'] | 'none';
}

/** What the page and scripts read. */
export function viewRoutes(site: Site): Router {
  const router = Router();

  router.get('/repos', (_request, response) => {
    response.json({ repos: site.store.state.repos.map(fullName) });
  });

  router.get('/repos/:owner/:repo', async ({ params }, response) => {
    const repo = repoNamed(site, `${params.owner}/${params.repo}`);
    const branches = [...(await site.followBranches(repo))];
    const isRed = (sha: string): boolean => latestRuns(repo, sha).some(({ conclusion }) => conclusion === 'failure');
    response.json({
      branches: Object.fromEntries(branches),
      failing: branches.filter(([, sha]) => isRed(sha)).map(([name]) => name),
      defaultBranch: repo.defaultBranch,
      pulls: repo.issues.filter(isPull).map((pull) => pullView(repo, pull)),
      issues: repo.issues.filter((issue) => !isPull(issue)).map(issueView),
    });
  });

  router.get('/repos/:owner/:repo/pulls/:number', async ({ params }, response) => {
    const [repo, issue] = await pullNamed(site, {
      repo: `${params.owner}/${params.repo}`,
      number: Number(params.number),
    });
    const [git, view, pull] = [site.git(repo), pullView(repo, issue), { ...issue.pull }];
    const [commits, diff, merge] = await Promise.all([
      git.commitsBetween(pull.baseSha, pull.sha),
      git.diff(pull.baseSha, pull.sha),
      view.state === 'open' ? site.mergeability.of(git, pull) : undefined,
    ]);
    response.json({
      ...view,
      commits,
      diff,
      conflicts: merge?.conflicts ?? [],
      ci: repo.ci?.mode ?? 'none',
    } satisfies PullDetail);
  });

  router.get('/repos/:owner/:repo/file', async ({ params, query }, response) => {
    const git = site.git(repoNamed(site, `${params.owner}/${params.repo}`));
    const { ref, path } = z.object({ ref: z.string(), path: z.string().min(1) }).parse(query);
    const entries = await git.entries(found(await git.commitAt(ref), `There is no ${ref}`), path).catch(() => []);
    const file = entries.find((entry) => entry.path === path && entry.type === 'blob');
    response.json({ content: file ? (await git.blob(file.sha)).toString() : null });
  });

  return router;
}

const contents = (reactions: Comment['reactions'] = []): string[] => reactions.map(({ content }) => content);

function issueView({ number, title, body, user, state, labels, reactions, comments }: Issue): IssueView {
  const shown = comments.map(({ id, user, body, reactions }) => ({ id, user, body, reactions: contents(reactions) }));
  return { number, title, body, user, state, labels, reactions: contents(reactions), comments: shown };
}

function pullView(repo: Repo, issue: Pull): PullView {
  const { draft, head, fork, base, sha, merged } = issue.pull;
  const { reviews = [], reviewComments = [] } = issue;
  return {
    ...issueView(issue),
    ...{ draft, head, fork, base, sha, merged: Boolean(merged), reviews },
    reviewComments: reviewComments.map((comment) => ({ ...comment, reactions: contents(comment.reactions) })),
    checks: latestRuns(repo, sha),
    statuses: latestStatuses(repo, sha),
  };
}
