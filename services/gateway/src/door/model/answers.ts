import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { clip, logger, messageOf } from '#platform';
import { Denial } from '../http.js';

const log = logger('gateway');

const MAX_JSON_BYTES = 4_000_000;

const Cause = z.object({ message: z.string(), code: z.string().nullish().catch(null) });
// Some local model servers give the message alone.
const Failure = z.object({
  error: z.preprocess((error) => (typeof error === 'string' ? { message: error } : error), Cause),
});

/** A no from the model's side. The runtime reads the code to tell that the context is full. */
export class ModelDenial extends Denial {
  code?: string;
}

export const headersMatching = (headers: IncomingHttpHeaders, names: RegExp): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (names.test(name) && value ? [[name, String(value)]] : [])),
  );

export interface Call {
  headers: Record<string, string>;
  /** Absent for a GET. */
  body?: string;
  signal: AbortSignal;
}

export const callModel = (url: string, { headers, body, signal }: Call, ifUnreachable: string): Promise<Response> =>
  fetch(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body,
    redirect: 'error',
    signal,
  }).catch((error: Error) => {
    if (!signal.aborted) log.warn(`The model cannot be reached: ${messageOf(error.cause ?? error)}`);
    throw new Denial(502, ifUnreachable, { 'retry-after': '1' });
  });

export async function* upTo(maxBytes: number, { body }: Response): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new Denial(502, `The model's answer is longer than ${maxBytes} bytes.`);
    yield chunk;
  }
}

export const jsonIn = (answer: Response): Promise<unknown> =>
  buffer(upTo(MAX_JSON_BYTES, answer))
    .then((bytes): unknown => JSON.parse(bytes.toString()))
    .catch(() => undefined);

/** Only the status, the message and its code go on. */
export async function denialIn(answer: Response, secret: string | undefined): Promise<ModelDenial> {
  const { status, headers } = answer;
  const hide = (text: string): string => (secret ? text.replaceAll(secret, '[model key]') : text);
  const body = await jsonIn(answer);
  // Providers quote part of a key that they refuse.
  const given = status === 401 || status === 403 ? undefined : Failure.safeParse(body).data?.error;
  const message = clip(hide(given?.message ?? `The model's provider answered with status ${status}.`), 1000);
  const retryAfter = headers.get('retry-after');
  const denial = new ModelDenial(status, message, retryAfter ? { 'retry-after': retryAfter } : {});
  if (given?.code) denial.code = hide(given.code);
  return denial;
}

export function answerJson(response: ServerResponse, body: unknown, status = 200, headers: object = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
