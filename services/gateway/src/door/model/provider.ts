import type { IncomingHttpHeaders } from 'node:http';
import type { Settings } from '#platform';
import { Denial } from '../http.js';
import { callModel, denialIn, headersMatching, type Call } from './answers.js';
import type { CompletionPath } from './hold.js';

type Provider = NonNullable<Settings['model']>;

export const pathOf = ({ kind }: Provider): CompletionPath =>
  kind === 'anthropic' ? '/v1/messages' : '/chat/completions';

/** Each kind's address may be given with its version's path or without. */
function routeOf({ kind, url, key }: Provider, asked: IncomingHttpHeaders): { url: string; headers: Call['headers'] } {
  switch (kind) {
    case 'openai':
      return { url: `${url}/chat/completions`, headers: key ? { authorization: `Bearer ${key}` } : {} };
    case 'azure':
      return {
        url: `${url.replace(/\/openai(\/v1)?$/, '')}/openai/v1/chat/completions`,
        headers: key ? { 'api-key': key } : {},
      };
    case 'anthropic':
      return {
        url: `${url.replace(/\/v1$/, '')}/v1/messages`,
        headers: {
          'anthropic-version': '2023-06-01',
          ...headersMatching(asked, /^anthropic-(version|beta)$/),
          ...(key && { 'x-api-key': key }),
        },
      };
  }
}

/** Gives a successful answer, or throws a `Denial`. */
export async function callProvider(
  provider: Provider,
  asked: IncomingHttpHeaders,
  call: Omit<Call, 'headers'>,
): Promise<Response> {
  const { url, headers } = routeOf(provider, asked);
  const answer = await callModel(url, { ...call, headers }, 'The model cannot be reached. Check ADJUTANT_MODEL_URL.');
  if (answer.ok) return answer;
  const denial = await denialIn(answer, provider.key);
  // For a 404 the runtime drops the reason and names its own loopback address, so it goes on as a 400.
  throw answer.status === 404
    ? new Denial(400, `${denial.message} Check ADJUTANT_MODEL_URL and ADJUTANT_MODEL.`)
    : denial;
}
