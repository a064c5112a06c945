import express, { Router } from 'express';
import { answerErrors } from '../../http-error.js';
import { ApiError } from '../errors.js';
import type { Fault } from '../faults.js';
import { loginControls } from '../login/control.js';
import type { Site } from '../site.js';
import { actionRoutes } from './actions.js';
import { testingRoutes } from './testing.js';
import { viewRoutes } from './views.js';

export function controlRoutes(site: Site, faults: Fault[]): Router {
  return Router()
    .use(express.json({ limit: '10mb' }), viewRoutes(site), actionRoutes(site), testingRoutes(site, faults))
    .use(loginControls(site))
    .use(({ method, originalUrl }) => {
      throw new ApiError(404, `There is no route ${method} ${originalUrl}`);
    })
    .use(answerErrors);
}
