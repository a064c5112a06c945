import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { parseOrRefuse } from '#contracts';
import { clip, logger, messageOf, Settings } from '#platform';
import { Denial, readJson } from './http.js';

const log = logger('gateway');

const MAX_REQUEST_BYTES = 32_000_000;
const MAX_ANSWER_BYTES = 128_000_000;
const MAX_ERROR_BYTES = 64_000;

export const NO_MODEL =
  'No model is configured. Start Adjutant with ADJUTANT_MODEL_URL, ADJUTANT_MODEL_KEY and ADJUTANT_MODEL set.';

const Completion = z.looseObject({ messages: z.array(z.unknown()) });
const ProviderError = z.object({ error: z.object({ message: z.string(), code: z.string().nullish().catch(null) }) });

/** Makes a computer's model calls with the real key, which never enters the computer. */
@Injectable()
export class ModelProxy {
  constructor(private readonly settings: Settings) {}

  /** Says no the way a provider does, since the runtime shows the reason in no other form. */
  async complete(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await this.relay(request, response).catch((error: unknown) => {
      if (!(error instanceof Denial) || response.headersSent) throw error;
      answerError(response, error);
    });
  }

  private async relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { model } = this.settings;
    if (!model) throw new Denial(503, NO_MODEL);
    const caller = new AbortController();
    response.once('close', () => caller.abort());
    const asked = parseOrRefuse(Completion, await readJson(request, MAX_REQUEST_BYTES), 'completion request');

    const answer = await fetch(`${model.url}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(model.key && { authorization: `Bearer ${model.key}` }) },
      body: JSON.stringify({ ...asked, model: model.name }),
      redirect: 'error',
      signal: caller.signal,
    }).catch((error: Error) => {
      if (!caller.signal.aborted) log.warn(`The model cannot be reached: ${messageOf(error.cause ?? error)}`);
      throw new Denial(502, 'The model cannot be reached. Check ADJUTANT_MODEL_URL.', { 'retry-after': '1' });
    });

    if (!answer.ok) return passOnError(answer, response, model.key);
    response.writeHead(200, { 'content-type': answer.headers.get('content-type') ?? 'application/json' });
    response.flushHeaders();
    await pipeline(upTo(MAX_ANSWER_BYTES, answer), response);
  }
}

async function* upTo(maxBytes: number, { body }: Response): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new Denial(502, `The model's answer is longer than ${maxBytes} bytes.`);
    yield chunk;
  }
}

/** Only the status, the message and its code go on. The runtime reads the code to tell that the context is full. */
async function passOnError(answer: Response, response: ServerResponse, key: string | undefined): Promise<void> {
  const { status, headers } = answer;
  const hideKey = (text: string): string => (key ? text.replaceAll(key, '[model key]') : text);
  // Providers quote part of a key that they refuse.
  const given = status === 401 || status === 403 ? undefined : await errorIn(answer);
  const message = clip(hideKey(given?.message ?? `The model's provider answered with status ${status}.`), 1000);
  const retryAfter = headers.get('retry-after');
  const denial = new Denial(status, message, retryAfter ? { 'retry-after': retryAfter } : {});
  answerError(response, denial, given?.code && hideKey(given.code));
}

function answerError(response: ServerResponse, { status, message, headers }: Denial, code?: string | null): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error: { message, code } }));
}

async function errorIn(answer: Response): Promise<z.infer<typeof ProviderError>['error'] | undefined> {
  try {
    const chunks: Uint8Array[] = [];
    for await (const chunk of upTo(MAX_ERROR_BYTES, answer)) chunks.push(chunk);
    return ProviderError.parse(JSON.parse(Buffer.concat(chunks).toString())).error;
  } catch {
    return undefined;
  }
}
