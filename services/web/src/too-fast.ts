import type { IncomingMessage } from 'node:http';
import type { RequestHandler, Response } from 'express';
import type { Context } from '#eventing';
import { Rates, senderAt, type Excess } from '#platform';
import { Sessions } from './access/sessions.js';

export const addressOf = ({ socket, headers }: IncomingMessage): string =>
  senderAt(socket.remoteAddress ?? '', String(headers['x-forwarded-for'] ?? ''));

export const sayTooFast = (response: Response, { reason, seconds }: Excess): void =>
  void response.status(429).set('retry-after', String(seconds)).json({ error: reason });

/** A person has an allowance of their own, which no stranger at their address can use up. */
export async function excessOfVisitor(request: IncomingMessage, { get }: Context): Promise<Excess | undefined> {
  const personId = await get(Sessions).personOf(request);
  return personId ? get(Rates).excess('pages', personId) : get(Rates).excess('strangers', addressOf(request));
}

export const limitVisitors =
  (context: Context): RequestHandler =>
  async (request, response, next) => {
    // These must be answered while NATS is down too, and the route then says what is wrong.
    const excess = await excessOfVisitor(request, context).catch(() => undefined);
    if (excess) sayTooFast(response, excess);
    else next();
  };

export const limitProbes =
  ({ get }: Context): RequestHandler =>
  (request, response, next) => {
    const excess = get(Rates).excess('probes', addressOf(request));
    if (excess) sayTooFast(response, excess);
    else next();
  };
