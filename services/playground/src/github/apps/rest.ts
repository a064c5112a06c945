import { Router } from 'express';
import { reachableRepo, requireAppJwt, requireToken } from '../auth.js';
import { APP, SIGN_IN_CLIENTS } from '../credentials.js';
import { ApiError, found } from '../errors.js';
import { digestOf, newSecret } from '../login/logins.js';
import { Shapes } from '../rest/shapes.js';
import type { Site } from '../site.js';
import { fullName } from '../store.js';
import { isSignInApp, SIGN_IN_SLUG } from './registration.js';

/** The end of the manifest flow, and what an app can learn of its installations. */
export function registrationRoutes({ store, origin, credentials }: Site): Router {
  const { state } = store;
  const shapes = new Shapes(origin);
  const router = Router();

  router.post('/app-manifests/:code/conversions', (request, response) => {
    const waiting = state.manifests?.filter(({ expiresAt }) => expiresAt > Date.now()) ?? [];
    const made = found(waiting.find(({ digest }) => digest === digestOf(request.params.code)));
    state.manifests = waiting.filter((other) => other !== made);
    const { manifest, org } = made;
    const app = isSignInApp(manifest) ? { id: APP.id + 1, slug: SIGN_IN_SLUG, name: manifest.name } : APP;
    response.status(201).json({
      ...shapes.app(app, manifest.default_permissions, manifest.default_events),
      ...(org && { owner: { ...shapes.user('ada'), login: org, type: 'Organization' } }),
      client_id: isSignInApp(manifest) ? SIGN_IN_CLIENTS['github-app'] : 'Iv23liPlayground0000',
      client_secret: newSecret(''),
      webhook_secret: manifest.hook_attributes ? credentials.webhookSecret : null,
      pem: credentials.privateKey,
    });
  });

  router.get('/app/installations', (request, response) => {
    requireAppJwt(credentials.privateKey, request);
    const onePerOwner = new Map(state.uninstalled ? [] : state.repos.map((repo) => [repo.installationId, repo]));
    response.json([...onePerOwner.values()].map((repo) => shapes.installation(repo, state.granted)));
  });

  router.use(['/repos/:owner/:repo/installation', '/app/installations/:id'], (_request, _response, next) =>
    next(state.uninstalled ? new ApiError(404, 'Not Found') : undefined),
  );

  router.get('/installation/repositories', (request, response) => {
    const token = requireToken(store, request);
    const repos = state.repos.filter((repo) => reachableRepo(store, token, fullName(repo)));
    response.json({ total_count: repos.length, repositories: repos.map((repo) => shapes.repo(repo)) });
  });

  router.delete('/installation/token', (request, response) => {
    const token = requireToken(store, request);
    state.tokens = state.tokens.filter((other) => other !== token);
    store.save();
    response.status(204).end();
  });

  return router;
}
