import { Router } from 'express';
import { z } from 'zod';
import { accountNamed } from '../accounts.js';
import { requireRepo } from '../auth.js';
import { ApiError, found } from '../errors.js';
import type { TreeEntry } from '../git/bare-repository.js';
import type { Site } from '../site.js';
import { GitShapes } from './git-shapes.js';
import { sendPage, validated } from './input.js';
import { Shapes } from './shapes.js';

const INLINE_BYTES = 1024 * 1024;
const contentsQuery = z.object({ ref: z.string().optional() });

/** A repository, its collaborators, its refs and its files. */
export function repoRoutes(site: Site): Router {
  const { store, origin } = site;
  const shapes = new Shapes(origin);
  const router = Router();

  router.get('/repos/:owner/:repo', (request, response) => {
    response.json(shapes.repo(requireRepo(store, request, 'read', 'metadata')));
  });

  router.get('/repos/:owner/:repo/collaborators/:login/permission', (request, response) => {
    const repo = requireRepo(store, request, 'read', 'metadata');
    if (repo.lacksApp) throw new ApiError(403, 'Resource not accessible by integration');
    const { login, ...account } = found(accountNamed(request.params.login), `${request.params.login} is not a user`);
    const strangers = repo.isPublic ? 'read' : 'none';
    const permission = repo.hiddenFrom?.includes(login) ? strangers : account.permission;
    response.json({ permission, role_name: permission, user: { ...shapes.user(login), role_name: permission } });
  });

  router.get('/repos/:owner/:repo/branches', async (request, response) => {
    const repo = requireRepo(store, request, 'read', 'contents');
    const branches = await site.git(repo).branches();
    sendPage(
      origin,
      request,
      response,
      [...branches].map(([name, sha]) => new GitShapes(shapes, repo).listedBranch(name, sha)),
    );
  });

  router.get('/repos/:owner/:repo/branches/*name', async (request, response) => {
    const repo = requireRepo(store, request, 'read', 'contents');
    const git = site.git(repo);
    const name = request.params.name.join('/');
    const sha = found((await git.branches()).get(name), 'Branch not found');
    response.json(new GitShapes(shapes, repo).branch(name, await git.details(sha)));
  });

  router.get('/repos/:owner/:repo/git/ref/*name', async (request, response) => {
    const repo = requireRepo(store, request, 'read', 'contents');
    const git = site.git(repo);
    const name = request.params.name.join('/');
    const sha = found((await git.refs('refs/')).get(name));
    response.json(new GitShapes(shapes, repo).ref(name, sha, (await git.commitAt(sha)) === sha ? 'commit' : 'tag'));
  });

  router.get('/repos/:owner/:repo/contents{/*path}', async (request, response) => {
    const repo = requireRepo(store, request, 'read', 'contents');
    const git = site.git(repo);
    const ref = validated('Content', contentsQuery, request.query).ref || repo.defaultBranch;
    const commit = found(await git.commitAt(ref), `No commit found for the ref ${ref}`);
    const path = (request.params.path ?? []).join('/').replace(/^\/+|\/+$/g, '');
    const entryShape = (entry: TreeEntry): object => new GitShapes(shapes, repo).entry(entry, commit);
    if (!path) return void response.json((await git.entries(commit, '')).map(entryShape));

    // Git fails on a path that leaves the repository.
    const entry = found((await git.entries(commit, path).catch(() => [])).find((entry) => entry.path === path));
    if (entry.type !== 'blob') return void response.json((await git.entries(commit, `${path}/`)).map(entryShape));
    const content = await git.blob(entry.sha);
    if (/vnd\.github(\.v3)?\.raw/.test(request.get('accept') ?? '')) {
      return void response.type('application/vnd.github.raw; charset=utf-8').send(content);
    }
    const inline = { encoding: 'base64', content: content.toString('base64').replace(/.{1,60}/g, '$&\n') };
    response.json({
      ...entryShape(entry),
      ...(entry.size > INLINE_BYTES ? { encoding: 'none', content: '' } : inline),
    });
  });

  return router;
}
