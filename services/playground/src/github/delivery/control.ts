import express, { Router } from 'express';
import { z } from 'zod';
import { answerErrors } from '../../http-error.js';
import type { Store } from '../store.js';
import { limitSchema, type Quota } from './quota.js';

const webhookMode = z.strictObject({ mode: z.enum(['on', 'down', 'off']) });

/** Ways to make news from GitHub hard to come by. */
export function deliveryControls(store: Store, quota: Quota): Router {
  return Router()
    .post('/webhook', express.json(), (request, response) => {
      const { mode } = webhookMode.parse(request.body);
      store.state.webhook = mode;
      store.save();
      response.json({ mode });
    })
    .get('/limits', (_request, response) => void response.json(quota.counts))
    .post('/limits', express.json(), (request, response) => {
      quota.impose(limitSchema.parse(request.body));
      response.json(quota.counts);
    })
    .use(answerErrors);
}
