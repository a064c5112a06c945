import express, { type Request, type RequestHandler, type Response } from 'express';
import type { Refusal } from '#contracts';
import type { Context } from '#eventing';
import { Rates } from '#platform';
import { addressOf, sayTooFast } from './too-fast.js';

// A request must fit in one NATS message.
const MAX_BYTES = 1024 * 1024;

const REFUSAL_STATUS: Record<string, number> = {
  'bad-signature': 401,
  'socket-mode': 404,
  'too-long': 413,
  'too-fast': 429,
  'low-disk': 507,
};

/** A signature covers the bytes as sent, so they are not parsed here. */
export const rawBody: RequestHandler = express.raw({ type: () => true, limit: MAX_BYTES, inflate: false });

export const bodyAsSent = ({ body }: Request): string => (Buffer.isBuffer(body) ? body.toString() : '');

/** Only a bad signature counts against an address, so nothing that a stranger sends can keep a signed request out. */
export function refuse({ code, message }: Refusal, response: Response, { get }: Context): void {
  const excess = code === 'bad-signature' && get(Rates).excess('unsigned', addressOf(response.req));
  if (excess) sayTooFast(response, { ...excess, reason: `${message} ${excess.reason}` });
  else response.status(REFUSAL_STATUS[code] ?? 400).json({ error: message });
}
