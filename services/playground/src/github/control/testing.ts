import { Router } from 'express';
import { z } from 'zod';
import { found } from '../errors.js';
import { faultSchema, type Fault } from '../faults.js';
import { permissionsSchema } from '../rest/app.js';
import type { Site } from '../site.js';

const repoAccess = z.strictObject({
  repo: z.string(),
  isPublic: z.boolean().default(false),
  lacksApp: z.boolean().default(false),
  hiddenFrom: z.array(z.string()).default([]),
});

/** What tests need: a record of what arrived, and ways to make things go wrong. */
export function testingRoutes({ store, webhooks }: Site, faults: Fault[]): Router {
  const { state } = store;
  const router = Router();

  router.get('/log', (_request, response) => {
    const deliveries = state.deliveries.map(({ payload, ...delivery }) => delivery);
    response.json({ pushes: state.pushes, writes: state.writes, deliveries, faults });
  });

  router.post('/faults', (request, response) => {
    faults.push(faultSchema.parse(request.body));
    response.json({ faults });
  });

  router.post('/faults/clear', (_request, response) => {
    faults.length = 0;
    response.json({ faults });
  });

  router.post('/redeliveries', async (request, response) => {
    const { comment } = z.object({ comment: z.int() }).parse(request.body);
    const delivery = state.deliveries.find((delivery) => delivery.comment === comment);
    response.json({ status: await webhooks.deliver(found(delivery, `No webhook was sent for comment ${comment}`)) });
  });

  router.post('/permissions', (request, response) => {
    state.granted = { ...permissionsSchema.parse(request.body), metadata: 'read' };
    store.save();
    response.json(state.granted);
  });

  router.post('/access', (request, response) => {
    const { repo, ...access } = repoAccess.parse(request.body);
    Object.assign(found(store.repo(repo), `There is no repo ${repo}`), access);
    store.save();
    response.json(access);
  });

  router.post('/tokens/expire', (_request, response) => {
    const expired = state.tokens.splice(0).length;
    store.save();
    response.json({ expired });
  });

  return router;
}
