import { Router, type Response } from 'express';
import { z } from 'zod';
import { requireAppJwt } from '../auth.js';
import { found } from '../errors.js';
import type { Json } from '../rest/shapes.js';
import type { Site } from '../site.js';
import type { Delivery } from '../store.js';

/** As on GitHub, ids are too large for a JavaScript number. */
const ID_BASE = 3n * 10n ** 18n;

const paging = z.object({
  per_page: z.coerce.number().int().positive().catch(30),
  cursor: z.coerce.number().catch(Infinity),
});
const Envelope = z.object({ installation: z.object({ id: z.int() }), repository: z.object({ id: z.int() }) });

interface Attempt {
  delivery: Delivery;
  index: number;
  serial: number;
  at: string;
}

function shapeOf({ delivery, index, serial, at }: Attempt): Json {
  const { installation, repository } = Envelope.parse(JSON.parse(delivery.payload));
  const code = delivery.attempts[index] ?? 0;
  const failure = code ? `Invalid HTTP Response: ${code}` : 'failed to connect to host';
  return {
    ...{
      id: String(ID_BASE + BigInt(serial)),
      guid: delivery.id,
      delivered_at: at,
      redelivery: index > 0,
      duration: 0.1,
    },
    ...{ status: code >= 200 && code < 300 ? 'OK' : failure, status_code: code },
    ...{ event: delivery.event ?? 'issue_comment', action: delivery.action ?? null },
    ...{ installation_id: installation.id, repository_id: repository.id },
  };
}

const sendWithLongIds = (response: Response, body: unknown): void =>
  void response.type('json').send(JSON.stringify(body).replace(/\{"id":"(\d{19})","guid"/g, '{"id":$1,"guid"'));

/** The app's webhook, and the record of its deliveries. */
export function hookRoutes({ store, origin, credentials, webhooks }: Site): Router {
  const router = Router();
  const newestFirst = (): Attempt[] =>
    store.state.deliveries
      .flatMap((delivery) => (delivery.stamps ?? []).map((stamp) => ({ delivery, ...stamp })))
      .sort((a, b) => b.serial - a.serial);

  router.get('/app/hook/config', (request, response) => {
    requireAppJwt(credentials.privateKey, request);
    response.json({ url: found(webhooks.url), content_type: 'json', secret: '********', insecure_ssl: '0' });
  });

  router.get('/app/hook/deliveries', (request, response) => {
    requireAppJwt(credentials.privateKey, request);
    const { per_page, cursor } = paging.parse(request.query);
    const left = newestFirst().filter(({ serial }) => serial <= cursor);
    const size = Math.min(per_page, 100);
    if (left[size]) {
      const next = new URL(request.originalUrl, origin);
      next.searchParams.set('cursor', String(left[size].serial));
      response.links({ next: next.href });
    }
    sendWithLongIds(response, left.slice(0, size).map(shapeOf));
  });

  router.get('/app/hook/deliveries/:id', (request, response) => {
    requireAppJwt(credentials.privateKey, request);
    const attempt = found(newestFirst().find(({ serial }) => String(ID_BASE + BigInt(serial)) === request.params.id));
    sendWithLongIds(response, {
      ...shapeOf(attempt),
      request: { headers: {}, payload: JSON.parse(attempt.delivery.payload) as unknown },
      response: { headers: {}, payload: '' },
    });
  });

  return router;
}
