import type { RequestHandler } from 'express';
import { ReceiveWebhook, Refusal } from '#contracts';
import type { Bus } from '#eventing';
import { bodyAsSent, rawBody, statusOf } from './signed-request.js';

/** GitHub never retries by itself, so only a stored delivery is answered as a success. */
export function webhooks(bus: Bus): RequestHandler[] {
  const forward: RequestHandler = async (request, response) => {
    const delivery = new ReceiveWebhook({
      event: request.get('x-github-event') ?? '',
      signature: request.get('x-hub-signature-256') ?? '',
      body: bodyAsSent(request),
    });
    try {
      await bus.send(delivery);
      response.status(204).end();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      response.status(statusOf(error)).json({ error: error.message });
    }
  };
  return [rawBody, forward];
}
