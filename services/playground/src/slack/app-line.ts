import { createHmac, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { HttpError } from '../http-error.js';
import type { Envelope, Outcome, Sockets } from './sockets.js';
import type { Table } from './table.js';

export const ACK_MS = 3000;
const KEY = 'url';
const AS_JSON = { 'content-type': 'application/json' };
const AS_FORM = { 'content-type': 'application/x-www-form-urlencoded' };

/** Delivers to the app: as signed HTTP requests once it has a request URL, and otherwise by Socket Mode. */
export class AppLine {
  constructor(
    readonly sockets: Sockets,
    private readonly urls: Table<string>,
    private readonly signingSecret: string,
  ) {}

  get isOpen(): boolean {
    return this.urls.get(KEY) !== undefined || this.sockets.count > 0;
  }

  /** Like Slack, takes a URL only if it gives a challenge back. */
  async useUrl(url: string): Promise<void> {
    const challenge = randomUUID();
    const outcome = await this.post(url, JSON.stringify({ type: 'url_verification', challenge }), AS_JSON);
    if (!outcome.acked || !z.object({ challenge: z.literal(challenge) }).safeParse(outcome.payload).success) {
      throw new HttpError(400, `url: it did not answer the challenge${outcome.acked ? '' : ` (${outcome.why})`}`);
    }
    this.urls.set(KEY, url);
  }

  useSockets(): void {
    this.urls.delete(KEY);
  }

  send(envelope: Envelope, ackMs = ACK_MS): Promise<Outcome> {
    const url = this.urls.get(KEY);
    if (!url) return this.sockets.send(envelope, ackMs);
    const { type, retry_attempt, retry_reason = '' } = envelope;
    const payload = JSON.stringify(envelope.payload);
    if (type === 'interactive') return this.post(url, String(new URLSearchParams({ payload })), AS_FORM, ackMs);
    const retry = { 'x-slack-retry-num': String(retry_attempt), 'x-slack-retry-reason': retry_reason };
    return this.post(url, payload, retry_attempt ? { ...AS_JSON, ...retry } : AS_JSON);
  }

  private async post(url: string, body: string, headers: Record<string, string>, ackMs = ACK_MS): Promise<Outcome> {
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = createHmac('sha256', this.signingSecret).update(`v0:${timestamp}:${body}`).digest('hex');
    const signal = AbortSignal.timeout(ackMs);
    try {
      const response = await fetch(url, {
        method: 'POST',
        body,
        signal,
        redirect: 'manual',
        headers: { ...headers, 'x-slack-request-timestamp': timestamp, 'x-slack-signature': `v0=${signature}` },
      });
      const text = await response.text();
      if (!response.ok) return { acked: false, why: 'http_error' };
      const isJson = text && response.headers.get('content-type')?.includes('json');
      return { acked: true, payload: isJson ? JSON.parse(text) : undefined };
    } catch {
      return { acked: false, why: signal.aborted ? 'http_timeout' : 'connection_failed' };
    }
  }
}
