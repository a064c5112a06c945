import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { ClientRequest } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { unless } from './deadline.js';
import { limited, TooLarge } from './http.js';

const MAX_ANSWER_BYTES = 8 * 2 ** 20;
const GOODBYE_MS = 2000;
/** The deadline is the caller's signal, so the SDK's own must never come first. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** One MCP session, for one request at a time, so that whatever goes wrong on the wire belongs to that request. */
export class Session {
  /** The credential that the next request carries. */
  headers: Record<string, string> = {};
  private readonly client = new Client({ name: 'Adjutant', version: '1' });
  private readonly transport: StreamableHTTPClientTransport;
  private onAnswerEnd?: (error?: unknown) => void;

  constructor(
    url: string,
    private readonly reach: typeof fetch,
  ) {
    this.transport = new StreamableHTTPClientTransport(new URL(url), { fetch: (to, init) => this.fetch(to, init) });
  }

  /** Whether the server keeps anything that it could lose. */
  get hasId(): boolean {
    return this.transport.sessionId !== undefined;
  }

  open(signal: AbortSignal): Promise<void> {
    return unless(signal, this.client.connect(this.transport, { timeout: NO_TIMEOUT }));
  }

  /** The answer is not checked here. After a failure the session is fit only to be ended. */
  request(request: ClientRequest, signal: AbortSignal): Promise<unknown> {
    const answer = new Promise((resolve, reject) => {
      let canResume = false;
      // The SDK would wait out the deadline for a stream that has ended. It first gets to read what did come.
      this.onAnswerEnd = (error) => {
        if (error instanceof TooLarge) reject(error);
        else setTimeout(() => canResume || reject(new Error('It hung up before it answered.')), 100).unref();
      };
      const options = { timeout: NO_TIMEOUT, onresumptiontoken: () => void (canResume = true) };
      this.client.request(request, z.unknown(), options).then(resolve, reject);
    });
    return unless(signal, answer);
  }

  async end(): Promise<void> {
    await unless(AbortSignal.timeout(GOODBYE_MS), this.transport.terminateSession()).catch(() => undefined);
    await this.client.close();
  }

  private async fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    // Nothing that a server says unasked is used, so the stream for it is not opened.
    if (init.method === 'GET' && !headers.has('last-event-id')) return new Response(null, { status: 405 });
    for (const [name, value] of Object.entries(this.headers)) headers.set(name, value);
    const { onAnswerEnd } = this;
    const response = await this.reach(url, { ...init, headers });
    return limited(response, MAX_ANSWER_BYTES, response.ok ? onAnswerEnd : undefined);
  }
}
