import express, { Router, type ErrorRequestHandler } from 'express';
import { answerErrors } from '../../http-error.js';
import { ApiError } from '../errors.js';
import type { Fault } from '../faults.js';
import { loginControls } from '../login/control.js';
import type { Site } from '../site.js';
import { actionRoutes } from './actions.js';
import { checkControls } from './checks.js';
import { pullControls } from './pulls.js';
import { testingRoutes } from './testing.js';
import { viewRoutes } from './views.js';

export function controlRoutes(site: Site, faults: Fault[]): Router {
  return Router()
    .use(express.json({ limit: '10mb' }), viewRoutes(site), actionRoutes(site), testingRoutes(site, faults))
    .use(pullControls(site), checkControls(site), loginControls(site))
    .use(({ method, originalUrl }) => {
      throw new ApiError(404, `There is no route ${method} ${originalUrl}`);
    })
    .use(nameTheProblems, answerErrors);
}

/** A person needs more than the API's "Validation Failed". */
const nameTheProblems: ErrorRequestHandler = (error, _request, _response, next) => {
  if (!(error instanceof ApiError) || !error.errors) return next(error);
  next(
    new ApiError(
      error.status,
      error.errors.map(({ field, message }) => message ?? `The ${field} branch does not exist`).join('; '),
    ),
  );
};
