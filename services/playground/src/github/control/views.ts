import { Router } from 'express';
import { found } from '../errors.js';
import type { Site } from '../site.js';
import { fullName, isPull, type Issue, type Pull, type Repo } from '../store.js';

export const repoNamed = ({ store }: Site, name: string): Repo => found(store.repo(name), `There is no repo ${name}`);

/** What the page and scripts read. */
export function viewRoutes(site: Site): Router {
  const router = Router();

  router.get('/repos', (_request, response) => {
    response.json({ repos: site.store.state.repos.map(fullName) });
  });

  router.get('/repos/:owner/:repo', async ({ params }, response) => {
    const repo = repoNamed(site, `${params.owner}/${params.repo}`);
    response.json({
      branches: Object.fromEntries(await site.followBranches(repo)),
      pulls: repo.issues.filter(isPull).map(pullView),
      issues: repo.issues.filter((issue) => !isPull(issue)).map(issueView),
    });
  });

  router.get('/repos/:owner/:repo/pulls/:number', async ({ params }, response) => {
    const repo = repoNamed(site, `${params.owner}/${params.repo}`);
    await site.followBranches(repo);
    const pull = found(
      repo.issues.filter(isPull).find(({ number }) => String(number) === params.number),
      `${fullName(repo)} has no pull request ${params.number}`,
    );
    const { sha, baseSha } = pull.pull;
    const git = site.git(repo);
    const [commits, diff] = await Promise.all([git.commitsBetween(baseSha, sha), git.diff(baseSha, sha)]);
    response.json({ ...pullView(pull), commits, diff });
  });

  return router;
}

function issueView({ number, title, body, user, state, comments }: Issue): object {
  const shown = comments.map(({ id, user, body, reactions }) => {
    return { id, user, body, reactions: reactions.map(({ content }) => content) };
  });
  return { number, title, body, user, state, comments: shown };
}

function pullView(issue: Pull): object {
  const { draft, head, base, sha } = issue.pull;
  return { ...issueView(issue), draft, head, base, sha };
}
