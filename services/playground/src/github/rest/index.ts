import express, { Router, type ErrorRequestHandler, type RequestHandler } from 'express';
import { registrationRoutes } from '../apps/rest.js';
import { hookRoutes } from '../delivery/hook-routes.js';
import { listingRoutes } from '../delivery/listings.js';
import { ApiError, asApiError } from '../errors.js';
import { userRoutes } from '../login/user.js';
import type { Site } from '../site.js';
import type { Store } from '../store.js';
import { appRoutes } from './app.js';
import { checkRoutes } from './checks.js';
import { issueRoutes } from './issues.js';
import { pullRoutes } from './pulls.js';
import { repoRoutes } from './repos.js';
import { reviewRoutes } from './reviews.js';

export function restRoutes(site: Site): Router {
  return Router()
    .use(express.json({ type: () => true, limit: '1mb' }), logWrites(site.store))
    .use(registrationRoutes(site), hookRoutes(site), listingRoutes(site))
    .use(appRoutes(site), repoRoutes(site), pullRoutes(site), issueRoutes(site))
    .use(reviewRoutes(site), checkRoutes(site))
    .use(userRoutes(site))
    .use(() => {
      throw new ApiError(404, 'Not Found');
    })
    .use(answerLikeGitHub);
}

/** Logs before the answer leaves, so whoever has the answer finds the entry, and a dropped answer is logged too. */
function logWrites(store: Store): RequestHandler {
  return (request, response, next) => {
    const { method, path } = request;
    if (method === 'GET' || method === 'HEAD') return next();
    const send = response.json.bind(response);
    response.json = (answer) => {
      store.state.writes.push({ method, path, body: request.body, status: response.statusCode });
      store.save();
      return send(answer);
    };
    next();
  };
}

const answerLikeGitHub: ErrorRequestHandler = (error, _request, response, _next) => {
  const { status, message, errors } = asApiError(error);
  response
    .status(status)
    .json({ message, errors, documentation_url: 'https://docs.github.com/rest', status: String(status) });
};
