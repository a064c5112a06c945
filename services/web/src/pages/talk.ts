import type { WebSocket } from 'ws';
import type { z } from 'zod';
import { parseOrRefuse, Refusal } from '#contracts';
import { logger, messageOf, Rates } from '#platform';
import type { Subject, Visit } from './kind.js';

const log = logger('web');

const MAX_WAITING = 20;

/** Settles once it has left, so that a slow browser slows its sender and fills no memory. */
export const sendJson = (socket: WebSocket, message: object): Promise<void> =>
  new Promise((resolve) => socket.send(JSON.stringify(message), () => resolve()));

function explain(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  if (error instanceof SyntaxError) return 'Invalid request. It is not JSON.';
  log.warn(`A page's request failed: ${messageOf(error)}`);
  return 'That failed. Try again.';
}

/** Carries out a socket's text messages in order. One that fails is answered with a `problem`. */
export function obey<S extends z.ZodType>(
  { socket, closed, person, context }: Pick<Visit<Subject>, 'socket' | 'closed' | 'person' | 'context'>,
  orders: S,
  carryOut: (order: z.output<S>) => unknown,
): void {
  let last = Promise.resolve();
  let waiting = 0;
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) return;
    if (++waiting > MAX_WAITING) return socket.terminate();
    last = last.then(async () => {
      try {
        const excess = context.get(Rates).excess('pageOrders', person.id);
        if (excess) throw new Refusal('too-fast', excess.reason);
        if (!closed.aborted) await carryOut(parseOrRefuse(orders, JSON.parse(data.toString()), 'request'));
      } catch (error) {
        await sendJson(socket, { type: 'problem', text: explain(error) });
      }
      waiting--;
    });
  });
}
