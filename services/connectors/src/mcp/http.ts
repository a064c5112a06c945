import { Injectable } from '@nestjs/common';
import { guardedFetch, hostOf, publicOr, Settings } from '#platform';

/** The one way to a connector's server, and to whichever other servers it names. */
@Injectable()
export class Http {
  readonly fetch: typeof fetch;

  constructor({ connectorHosts, githubMcpUrl }: Settings) {
    const github = githubMcpUrl ? new URL(`${githubMcpUrl}/`) : undefined;
    this.fetch = (input, init) => {
      const { href } = new URL(input instanceof Request ? input.url : input);
      // The operator chose that server, which opens nothing else on its host.
      const chosen = github && `${href}/`.startsWith(github.href) ? [hostOf(github)] : [];
      return guardedFetch(publicOr([...connectorHosts, ...chosen]))(input, init);
    };
  }
}

export class TooLarge extends Error {
  constructor(bytes: number) {
    super(`The answer was larger than ${bytes / 2 ** 20} MB.`);
  }
}

/** The same response, whose body fails past `maxBytes`. `onEnd` hears when the body is over, and of any failure. */
export function limited(response: Response, maxBytes: number, onEnd?: (error?: unknown) => void): Response {
  if (!response.body) return response;
  const reader: ReadableStreamDefaultReader<Uint8Array> = response.body.getReader();
  let bytes = 0;
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      try {
        const { done, value } = await reader.read();
        if (done) {
          onEnd?.();
          return stream.close();
        }
        if ((bytes += value.length) > maxBytes) throw new TooLarge(maxBytes);
        stream.enqueue(value);
      } catch (error) {
        reader.cancel().catch(() => undefined);
        onEnd?.(error);
        throw error;
      }
    },
    cancel: () => reader.cancel(),
  });
  return new Response(body, { status: response.status, headers: response.headers });
}
