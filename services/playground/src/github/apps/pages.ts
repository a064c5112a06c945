import express, { Router, type Response } from 'express';
import { z } from 'zod';
import { HttpError } from '../../http-error.js';
import { APP } from '../credentials.js';
import { digestOf, loginsOf, newSecret } from '../login/logins.js';
import type { Site } from '../site.js';
import { isSignInApp, Manifest, SIGN_IN_SLUG } from './registration.js';

const POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; frame-ancestors 'none'";
const CODE_MS = 60 * 60 * 1000;

const escaped = (text: string): string => text.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);

const show = (response: Response, heading: string, body: string): void =>
  void response.set('content-security-policy', POLICY).send(`<!doctype html>
<html lang="en"><meta charset="utf-8"><title>GitHub Apps · Playground GitHub</title>
<link rel="icon" href="/assets/icon.svg"><link rel="stylesheet" href="/assets/device.css">
<main><small>The playground's GitHub</small><h1>${escaped(heading)}</h1>${body}</main></html>`);

function manifestIn(body: unknown): Manifest {
  const { manifest } = z.object({ manifest: z.string() }).parse(body);
  try {
    return Manifest.parse(JSON.parse(manifest));
  } catch (error) {
    throw error instanceof SyntaxError ? new HttpError(400, 'The manifest is not JSON.') : error;
  }
}

const Query = z.object({ state: z.string().default('') });
const ofAnyOwner = (path: string): string[] => [`/settings/apps${path}`, `/organizations/:org/settings/apps${path}`];

/** The pages that an app's owner clicks through: creating it from a manifest, device flow, and installing it. */
export function appPages({ store }: Site): Router {
  const router = Router();
  const form = express.urlencoded();

  // Other sites may post here, so it changes nothing.
  router.post(ofAnyOwner('/new'), form, (request, response) => {
    const manifest = manifestIn(request.body);
    const asked = Object.entries(manifest.default_permissions).map(([name, level]) => `${name}: ${level}`);
    show(
      response,
      manifest.name,
      `<p>It asks for ${escaped(asked.join(', ') || 'no permissions')}.</p>
<form method="post" action="create?state=${encodeURIComponent(Query.parse(request.query).state)}">
<input type="hidden" name="manifest" value="${escaped(JSON.stringify(manifest))}"><button>Create GitHub App</button></form>`,
    );
  });

  router.post(ofAnyOwner('/create'), form, (request, response) => {
    const manifest = manifestIn(request.body);
    const code = newSecret('');
    const org = z.string().optional().parse(request.params.org);
    (store.state.manifests ??= []).push({ digest: digestOf(code), expiresAt: Date.now() + CODE_MS, org, manifest });
    if (isSignInApp(manifest)) loginsOf(store).rules.deviceFlow = false;
    else
      Object.assign(store.state, { granted: { ...manifest.default_permissions, metadata: 'read' }, uninstalled: true });
    store.save();
    response.redirect(`${manifest.redirect_url}?${new URLSearchParams({ code, ...Query.parse(request.query) })}`);
  });

  router
    .route(ofAnyOwner(`/${SIGN_IN_SLUG}`))
    .get((_request, response) => {
      const box = `<input type="checkbox" name="deviceFlow"${loginsOf(store).rules.deviceFlow ? ' checked' : ''}>`;
      const body = `<form method="post"><label>Enable Device Flow ${box}</label><button>Save changes</button></form>`;
      show(response, 'The sign-in app', body);
    })
    .post(form, (request, response) => {
      const { deviceFlow } = z.object({ deviceFlow: z.string().optional() }).parse(request.body ?? {});
      loginsOf(store).rules.deviceFlow = Boolean(deviceFlow);
      store.save();
      show(response, 'Saved', `<p>Device flow is ${deviceFlow ? 'on' : 'off'}.</p>`);
    });

  router
    .route(`/apps/${APP.slug}/installations/new`)
    .get((_request, response) =>
      show(response, `Install ${APP.name}`, '<form method="post"><button>Install</button></form>'),
    )
    .post((_request, response) => {
      store.state.uninstalled = false;
      store.save();
      show(response, 'Installed', '<p>The app reaches every repo of the playground.</p>');
    });

  return router;
}
