import express, { type RequestHandler } from 'express';
import { ReceiveWebhook, Refusal } from '#contracts';
import type { Bus } from '#eventing';

// A delivery must fit in one NATS message.
const MAX_BYTES = 1024 * 1024;

const REFUSAL_STATUS: Record<string, number> = { 'bad-signature': 401, 'too-long': 413 };

/** GitHub never retries by itself, so only a stored delivery is answered as a success. */
export function webhooks(bus: Bus): RequestHandler[] {
  const forward: RequestHandler = async (request, response) => {
    const delivery = new ReceiveWebhook({
      event: request.get('x-github-event') ?? '',
      signature: request.get('x-hub-signature-256') ?? '',
      body: Buffer.isBuffer(request.body) ? request.body.toString() : '',
    });
    try {
      await bus.send(delivery);
      response.status(204).end();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      response.status(REFUSAL_STATUS[error.code] ?? 400).json({ error: error.message });
    }
  };
  // The signature covers the bytes as sent, so they are not parsed here.
  return [express.raw({ type: () => true, limit: MAX_BYTES, inflate: false }), forward];
}
