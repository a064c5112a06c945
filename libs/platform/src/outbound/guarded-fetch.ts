import { request as send, type IncomingMessage } from 'node:http';
import { GuardedRoutes, type Guard } from './guarded-routes.js';
import { NotReached } from './not-reached.js';

const NO_BODY = [204, 205, 304];
const HEADERS = { accept: '*/*', 'user-agent': 'Adjutant' };

function bodyOf(answer: IncomingMessage, signal: AbortSignal): ReadableStream<Uint8Array> {
  const chunks = (answer as AsyncIterable<Buffer>)[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(stream) {
      const next = await chunks.next().catch(() => {
        signal.throwIfAborted();
        throw new Error('The server hung up in the middle of its answer.');
      });
      if (next.done) stream.close();
      else stream.enqueue(new Uint8Array(next.value));
    },
    cancel: () => void answer.destroy(),
  });
}

function responseOf(answer: IncomingMessage, { url, method }: Request, signal: AbortSignal): Response {
  const { statusCode: status = 0, headersDistinct } = answer;
  if (status < 200 || status > 599) throw new Error(`The server answered with the unknown status ${status}.`);
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const isEmpty = method === 'HEAD' || NO_BODY.includes(status);
  if (isEmpty) answer.destroy();
  const response = new Response(isEmpty ? null : bodyOf(answer, signal), { status, headers });
  return Object.defineProperty(response, 'url', { value: url });
}

async function exchange(request: Request, guard: Guard, signal: AbortSignal): Promise<Response> {
  const target = new URL(request.url);
  if (!/^https?:$/.test(target.protocol)) throw new NotReached('refused', 'Only http and https can be reached.');
  const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined;
  const { socket, path, headers: routing } = await new GuardedRoutes(guard).routeTo(target, signal);
  try {
    // Nothing is unpacked, so a limit on what is read is a limit on memory.
    const headers = { ...HEADERS, ...Object.fromEntries(request.headers), 'accept-encoding': 'identity', ...routing };
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      const hungUp = (): void => reject(new Error(`${target.host} closed the connection without an HTTP answer.`));
      send({ createConnection: () => socket, method: request.method, path, headers }, resolve)
        .on('error', hungUp)
        .on('close', hungUp)
        .end(body);
    });
    return responseOf(answer, request, signal);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/**
 * A `fetch` that checks the addresses that a name resolves to, and dials only those. A redirect is handed back, never
 * followed. It rejects with a `NotReached` when nothing was sent, and with the signal's reason when that ends it.
 */
export const guardedFetch =
  (guard: Guard): typeof fetch =>
  async (input, init) => {
    const signal = init?.signal ?? (input instanceof Request ? input.signal : new AbortController().signal);
    signal.throwIfAborted();
    const request = new Request(input, { ...init, signal: null });
    // A name's lookup cannot be stopped, so it is left behind.
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      signal.addEventListener('abort', abort);
      void exchange(request, guard, signal)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
  };
