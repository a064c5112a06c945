import { Router, type Request } from 'express';
import type { Account } from '../accounts.js';
import { credentialOf, requireToken } from '../auth.js';
import { ApiError, found } from '../errors.js';
import { Shapes } from '../rest/shapes.js';
import type { Site } from '../site.js';
import { copilotPlanOf, holderOfUserToken } from './logins.js';

/** What a user access token may read: who it is, and their Copilot plan. */
export function userRoutes({ store, origin }: Site): Router {
  const requireHolder = (request: Request): Account => {
    const holder = holderOfUserToken(store, credentialOf(request));
    if (holder) return holder;
    requireToken(store, request);
    throw new ApiError(403, 'Resource not accessible by integration');
  };

  return Router()
    .get('/user', (request, response) => {
      response.json(new Shapes(origin).profile(requireHolder(request).login));
    })
    .get('/copilot_internal/user', (request, response) => {
      const { login } = requireHolder(request);
      response.json({ login, copilot_plan: found(copilotPlanOf(store, login)), chat_enabled: true });
    });
}
