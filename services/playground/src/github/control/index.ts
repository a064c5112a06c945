import express, { Router, type ErrorRequestHandler } from 'express';
import { z } from 'zod';
import { ApiError, asApiError } from '../errors.js';
import type { Fault } from '../faults.js';
import type { Site } from '../site.js';
import { actionRoutes } from './actions.js';
import { testingRoutes } from './testing.js';
import { viewRoutes } from './views.js';

export function controlRoutes(site: Site, faults: Fault[]): Router {
  return Router()
    .use(express.json({ limit: '10mb' }), viewRoutes(site), actionRoutes(site), testingRoutes(site, faults))
    .use(({ method, originalUrl }) => {
      throw new ApiError(404, `There is no route ${method} ${originalUrl}`);
    })
    .use(answerWithReason);
}

const answerWithReason: ErrorRequestHandler = (error, _request, response, _next) => {
  if (error instanceof z.ZodError) {
    const problems = error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
    return void response.status(400).json({ error: problems.join('; ') });
  }
  const { status, message } = asApiError(error);
  response.status(status).json({ error: message });
};
