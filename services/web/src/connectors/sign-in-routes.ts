import express, { Router, type Request, type RequestHandler } from 'express';
import {
  BeginConnectorSignIn,
  CONNECTOR_LINK_PATH,
  FinishConnectorSignIn,
  OAUTH_CALLBACK_PATH,
  ReadConnectorLink,
  Refusal,
  type Message,
} from '#contracts';
import type { Context } from '#eventing';
import { newToken, tokenKey } from '#platform';
import { sessionCookie, tokenIn } from '../access/cookie.js';
import { Sessions } from '../access/sessions.js';
import { guard } from '../pages/routes.js';
import { shell } from '../pages/shell.js';

const COOKIE = '-sign-in';
/** Longer than a link and its sign-in live together. */
const COOKIE_SECONDS = 2 * 60 * 60;

/** Each message parses its own data. */
type Step = new (data: never) => Message;

/** A cookie of its own tells one browser from another, so that a sign-in ends only where it began. */
const step =
  (Step: Step, publicUrl: string, context: Context): RequestHandler =>
  async (request: Request<object, unknown, object | undefined>, response) => {
    const mark = tokenIn(publicUrl, request.headers.cookie, COOKIE) || newToken();
    response.set('set-cookie', sessionCookie(publicUrl, mark, COOKIE_SECONDS, COOKIE));
    const visit = { browser: tokenKey(mark), viewer: await context.get(Sessions).personOf(request) };
    try {
      response.json(await context.send(new Step({ ...request.body, ...visit } as never)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      response.status(400).json({ error: error.message, canRetry: error.code === 'sign-in-failed' });
    }
  };

/** Only posts from the page itself do anything, so a preview or a prefetch cannot. */
export function connectorSignInRoutes(publicUrl: string, context: Context): Router {
  const paths = [CONNECTOR_LINK_PATH, OAUTH_CALLBACK_PATH];
  return Router()
    .use(paths, guard(publicUrl), express.json({ limit: 20_000 }))
    .get(paths, (_request, response) => void response.send(shell('connect')))
    .post(`${CONNECTOR_LINK_PATH}/offer`, step(ReadConnectorLink, publicUrl, context))
    .post(CONNECTOR_LINK_PATH, step(BeginConnectorSignIn, publicUrl, context))
    .post(OAUTH_CALLBACK_PATH, step(FinishConnectorSignIn, publicUrl, context));
}
