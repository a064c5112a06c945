import { Router } from 'express';
import { z } from 'zod';
import { BOT } from '../accounts.js';
import { requireRepo } from '../auth.js';
import { ApiError, found, validationFailed } from '../errors.js';
import type { Site } from '../site.js';
import { isPull, type Pull, type Repo } from '../store.js';
import { bodyText, sendPage, stateFilter, titleText, validated } from './input.js';
import { Shapes } from './shapes.js';

const newPull = z.object({
  title: titleText,
  body: bodyText.nullish(),
  head: z.string(),
  base: z.string(),
  draft: z.boolean().default(false),
});
const listQuery = z.object({ state: stateFilter, head: z.string().optional(), base: z.string().optional() });

export function pullRoutes(site: Site): Router {
  const { store, origin } = site;
  const shapes = new Shapes(origin);
  const router = Router();

  /** One pull request alone also shows its size. */
  async function inFull(repo: Repo, issue: Pull): Promise<object> {
    const [git, { baseSha, sha }] = [site.git(repo), issue.pull];
    const [commits, files] = await Promise.all([git.commitsBetween(baseSha, sha), git.changes(baseSha, sha)]);
    return {
      ...shapes.pull(repo, issue),
      ...{ merged: false, merged_by: null, mergeable: null, mergeable_state: 'unknown', maintainer_can_modify: false },
      ...{ comments: issue.comments.length, review_comments: 0, commits: commits.length, changed_files: files.length },
      additions: files.reduce((sum, { added }) => sum + added, 0),
      deletions: files.reduce((sum, { removed }) => sum + removed, 0),
    };
  }

  router.post('/repos/:owner/:repo/pulls', async (request, response) => {
    const repo = requireRepo(store, request, 'write', 'pull_requests');
    // Without sight of the branches, GitHub cannot open a pull request between them.
    requireRepo(store, request, 'read', 'contents');
    const pull = await openPull(site, repo, validated('PullRequest', newPull, request.body));
    response.status(201).json(await inFull(repo, pull));
  });

  router.get('/repos/:owner/:repo/pulls', async (request, response) => {
    const repo = requireRepo(store, request, 'read', 'pull_requests');
    const { state, head, base } = validated('PullRequest', listQuery, request.query);
    await site.followBranches(repo);
    const pulls = repo.issues
      .filter(isPull)
      .filter((issue) => state === 'all' || issue.state === state)
      // GitHub silently ignores a head that lacks its `owner:`.
      .filter(({ pull }) => !head?.includes(':') || pull.head === branchOf(repo, head))
      .filter(({ pull }) => !base || pull.base === base);
    sendPage(origin, request, response, pulls.map((pull) => shapes.pull(repo, pull)).reverse());
  });

  router.get('/repos/:owner/:repo/pulls/:number', async (request, response) => {
    const repo = requireRepo(store, request, 'read', 'pull_requests', 'contents');
    await site.followBranches(repo);
    const pull = repo.issues.filter(isPull).find(({ number }) => String(number) === request.params.number);
    response.json(await inFull(repo, found(pull)));
  });

  return router;
}

const branchOf = ({ owner }: Repo, head: string): string =>
  head.toLowerCase().startsWith(`${owner.toLowerCase()}:`) ? head.slice(owner.length + 1) : head;

const refusal = (message: string): ApiError => validationFailed({ resource: 'PullRequest', code: 'custom', message });

async function openPull(site: Site, repo: Repo, wanted: z.infer<typeof newPull>): Promise<Pull> {
  const { title, body, base, draft } = wanted;
  const head = branchOf(repo, wanted.head);
  const branches = await site.followBranches(repo);
  const [sha, baseSha] = [branches.get(head), branches.get(base)];
  if (!sha || !baseSha)
    throw validationFailed({ resource: 'PullRequest', field: sha ? 'base' : 'head', code: 'invalid' });

  const common = await site.git(repo).mergeBase(baseSha, sha);
  if (!common) throw refusal(`The ${head} branch has no history in common with ${base}`);
  if (common === sha) throw refusal(`No commits between ${base} and ${head}`);
  // Nothing is awaited from here on, so two requests cannot both pass.
  if (repo.issues.some(({ state, pull }) => state === 'open' && pull?.head === head && pull.base === base)) {
    throw refusal(`A pull request already exists for ${repo.owner}:${head}.`);
  }
  return site.openIssue(repo, { title, body: body ?? '', user: BOT.login, pull: { head, base, draft, sha, baseSha } });
}
