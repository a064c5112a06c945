import { Router, type Request } from 'express';
import { z } from 'zod';
import { BOT } from '../accounts.js';
import { requireRepo } from '../auth.js';
import { isGreen } from '../checks/state.js';
import { found } from '../errors.js';
import { sizeOf } from '../pulls/head.js';
import { openPull, reopen } from '../pulls/life.js';
import type { Site } from '../site.js';
import { isPull, type Pull, type Repo } from '../store.js';
import { GitShapes } from './git-shapes.js';
import { bodyText, sendPage, stateFilter, titleText, validated } from './input.js';
import { Shapes } from './shapes.js';

const newPull = z.object({
  title: titleText,
  body: bodyText.nullish(),
  head: z.string(),
  base: z.string(),
  draft: z.boolean().default(false),
});
const pullEdit = z.object({
  title: titleText.optional(),
  body: bodyText.nullish(),
  state: z.enum(['open', 'closed']).optional(),
});
const listQuery = z.object({ state: stateFilter, head: z.string().optional(), base: z.string().optional() });

export function pullRoutes(site: Site): Router {
  const { store, origin } = site;
  const shapes = new Shapes(origin);
  const router = Router();

  /** One pull request alone also shows its size, and whether it merges. */
  async function inFull(repo: Repo, issue: Pull): Promise<object> {
    // One that an earlier release stored has no size.
    issue.pull.size ??= await sizeOf(site.git(repo), issue.pull.baseSha, issue.pull.sha);
    return { ...shapes.pullAlone(repo, issue), ...mergeFields(repo, issue) };
  }

  function mergeFields(repo: Repo, { state, pull }: Pull): object {
    const known = state === 'open' && site.mergeability.peek(site.git(repo), pull);
    if (!known) return {};
    if (!known.tree) return { mergeable: false, rebaseable: false, mergeable_state: 'dirty' };
    const checked = isGreen(repo, pull.sha) ? 'clean' : 'unstable';
    return { mergeable: true, rebaseable: true, mergeable_state: pull.draft ? 'draft' : checked };
  }

  router.post('/repos/:owner/:repo/pulls', async (request, response) => {
    const repo = requireRepo(store, request, 'write', 'pull_requests');
    // Without sight of the branches, GitHub cannot open a pull request between them.
    requireRepo(store, request, 'read', 'contents');
    const { head, body, ...wanted } = validated('PullRequest', newPull, request.body);
    const pull = await openPull(site, repo, { ...wanted, ...headOf(repo, head), body: body ?? '', user: BOT.login });
    response.status(201).json(await inFull(repo, pull));
  });

  router.get('/repos/:owner/:repo/pulls', async (request, response) => {
    const repo = requireRepo(store, request, 'read', 'pull_requests');
    const { state, head, base } = validated('PullRequest', listQuery, request.query);
    await site.followBranches(repo);
    // GitHub silently ignores a head that lacks its `owner:`.
    const from = head?.includes(':') && headOf(repo, head);
    const pulls = repo.issues
      .filter(isPull)
      .filter((issue) => state === 'all' || issue.state === state)
      .filter(({ pull }) => !from || (pull.head === from.head && pull.fork === from.fork))
      .filter(({ pull }) => !base || pull.base === base);
    sendPage(origin, request, response, pulls.map((pull) => shapes.pull(repo, pull)).reverse());
  });

  router
    .route('/repos/:owner/:repo/pulls/:number')
    .get(async (request, response) => {
      response.json(await inFull(...(await pullIn(site, request, 'read', 'contents'))));
    })
    .patch(async (request, response) => {
      const [repo, pull] = await pullIn(site, request, 'write');
      const { state, title, body } = validated('PullRequest', pullEdit, request.body);
      if (state === 'open') await reopen(site, repo, pull, BOT.login);
      site.editIssue(repo, pull, BOT.login, { title, body: body === null ? '' : body });
      if (state === 'closed') site.closeIssue(repo, pull, BOT.login);
      response.json(await inFull(repo, pull));
    });

  router.get('/repos/:owner/:repo/pulls/:number/commits', async (request, response) => {
    const [repo, { pull }] = await pullIn(site, request, 'read');
    const git = site.git(repo);
    const commits = [];
    for (const { sha } of await git.commitsBetween(pull.baseSha, pull.sha)) {
      commits.push(new GitShapes(shapes, repo).commit(await git.details(sha)));
    }
    sendPage(origin, request, response, commits);
  });

  router.get('/repos/:owner/:repo/pulls/:number/files', async (request, response) => {
    const [repo, { pull }] = await pullIn(site, request, 'read');
    const [git, { baseSha, sha }] = [site.git(repo), pull];
    const from = (await git.mergeBase(baseSha, sha)) ?? baseSha;
    const files = [];
    for (const file of await git.changes(from, sha)) {
      const patch = (await git.patch(from, sha, file.path)) || undefined;
      files.push(new GitShapes(shapes, repo).file({ ...file, patch }, sha));
    }
    sendPage(origin, request, response, files);
  });

  return router;
}

export async function pullIn(
  site: Site,
  request: Request,
  level: 'read' | 'write',
  ...orElse: string[]
): Promise<[Repo, Pull]> {
  const repo = requireRepo(site.store, request, level, 'pull_requests', ...orElse);
  await site.followBranches(repo);
  return [repo, found(repo.issues.filter(isPull).find(({ number }) => String(number) === request.params.number))];
}

/** `owner:branch` names a branch of the repo itself, or of that person's fork. */
function headOf({ owner }: Repo, label: string): { head: string; fork?: string } {
  const [, who = owner, head = label] = /^([^:]+):(.*)$/.exec(label) ?? [];
  return { head, fork: who.toLowerCase() === owner.toLowerCase() ? undefined : who.toLowerCase() };
}
