import { randomBytes } from 'node:crypto';
import { Router } from 'express';
import { z } from 'zod';
import { accountNamed } from '../accounts.js';
import { allows, requireAppJwt, requireToken } from '../auth.js';
import { APP } from '../credentials.js';
import { ApiError, found } from '../errors.js';
import type { Site } from '../site.js';
import { timestamp, type Repo, type Token } from '../store.js';
import { validated } from './input.js';
import { Shapes } from './shapes.js';

const TOKEN_MS = 60 * 60 * 1000;

export const permissionsSchema = z.record(z.string(), z.enum(['read', 'write']));
const tokenRequest = z.object({
  repositories: z.array(z.string()).max(500).default([]),
  repository_ids: z.array(z.int()).max(500).default([]),
  permissions: permissionsSchema.default({}),
});

/** The app itself, its installations and their tokens, and users. */
export function appRoutes({ store, origin, credentials }: Site): Router {
  const { state } = store;
  const shapes = new Shapes(origin);
  const router = Router();

  router.get('/app', (request, response) => {
    requireAppJwt(credentials.privateKey, request);
    response.json(shapes.app(APP, state.granted));
  });

  router.get('/repos/:owner/:repo/installation', (request, response) => {
    requireAppJwt(credentials.privateKey, request);
    const repo = found(store.repo(`${request.params.owner}/${request.params.repo}`));
    if (repo.lacksApp) throw new ApiError(404, 'Not Found');
    response.json(shapes.installation(repo, state.granted));
  });

  router.post('/app/installations/:id/access_tokens', (request, response) => {
    requireAppJwt(credentials.privateKey, request);
    const installed = state.repos.filter((repo) => String(repo.installationId) === request.params.id);
    const { installationId } = found(installed[0]);
    const { repositories, repository_ids, permissions } = validated('Token', tokenRequest, request.body);
    const chosen = [...repositories, ...repository_ids].map((nameOrId) => repoAmong(installed, nameOrId));
    const wanted = Object.entries(permissions);
    if (!wanted.every(([name, level]) => allows(state.granted, name, level))) {
      throw new ApiError(422, 'The permissions requested are not granted to this installation.');
    }
    const token: Token = {
      value: `ghs_${APP.id}_${randomBytes(48).toString('base64url')}`,
      installationId,
      repoIds: chosen.length > 0 ? chosen.map(({ id }) => id) : undefined,
      permissions: { ...(wanted.length > 0 ? permissions : state.granted), metadata: 'read' },
      expiresAt: timestamp(Date.now() + TOKEN_MS),
    };
    state.tokens = [...state.tokens.filter(({ expiresAt }) => Date.parse(expiresAt) > Date.now()), token];
    store.save();
    response.status(201).json({
      token: token.value,
      expires_at: token.expiresAt,
      permissions: token.permissions,
      repository_selection: token.repoIds ? 'selected' : 'all',
      repositories: token.repoIds && chosen.map((repo) => shapes.repo(repo)),
    });
  });

  router.get('/users/:login', (request, response) => {
    if (request.get('authorization')) requireToken(store, request);
    response.json(shapes.profile(found(accountNamed(request.params.login)).login));
  });

  return router;
}

function repoAmong(installed: Repo[], nameOrId: string | number): Repo {
  const repo = installed.find(
    ({ id, name }) => id === nameOrId || name.toLowerCase() === String(nameOrId).toLowerCase(),
  );
  if (repo && !repo.lacksApp) return repo;
  throw new ApiError(
    422,
    'There is at least one repository that does not exist or is not accessible to the parent installation.',
  );
}
