import type { RequestHandler } from 'express';
import type { EventingAdmin } from '#eventing';
import { SERVICES } from '#platform';

/** 200 only when a message would be answered, wherever each service runs. */
export const health =
  (admin: EventingAdmin): RequestHandler =>
  async (_request, response) => {
    const unready = await admin.unready([...SERVICES]);
    response
      .status(unready.length ? 503 : 200)
      .set('cache-control', 'no-store')
      .json({ ready: !unready.length, unready });
  };
