import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { Refusal } from '#contracts';
import { logger } from '#platform';

const log = logger('gateway');

/** An answer other than yes, with a message fit for the agent that asked. */
export class Denial extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

function denialFor(error: unknown): Denial {
  if (error instanceof Denial) return error;
  if (error instanceof Refusal) return new Denial(400, error.message);
  log.warn({ err: error }, "A computer's request failed");
  return new Denial(503, 'The gateway could not answer. Try again.');
}

const PLAIN = { 'content-type': 'text/plain; charset=utf-8' };

export function deny(response: ServerResponse, error: unknown): void {
  if (response.headersSent || response.destroyed) return void response.destroy();
  const { status, message, headers } = denialFor(error);
  response.writeHead(status, { ...PLAIN, ...headers }).end(`${message}\n`);
}

/** For a tunnel or an upgrade, where the HTTP server has let go of the socket. */
export function denyOnSocket(socket: Duplex, error: unknown): void {
  const { status, message, headers } = denialFor(error);
  const all = { ...PLAIN, ...headers, 'content-length': Buffer.byteLength(message), connection: 'close' };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}`);
  socket.end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...lines, '', message].join('\r\n'), () =>
    socket.destroy(),
  );
}

/** A bearer token, or the password of basic credentials. */
export function secretIn(header = ''): string | undefined {
  const [, scheme = '', value = ''] = /^(\w+) +(\S{1,500})$/.exec(header) ?? [];
  if (/^bearer$/i.test(scheme)) return value;
  return /^basic$/i.test(scheme) ? /:(.+)/.exec(Buffer.from(value, 'base64').toString())?.[1] : undefined;
}

export async function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The rest of an oversized body is read and dropped, or the caller would see a broken pipe and not the reason.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= maxBytes) chunks.push(chunk);
  }
  if (size > maxBytes) throw new Denial(413, `The request is ${size} bytes long, and the limit is ${maxBytes}.`);
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Denial(400, 'The request is not JSON.');
  }
}
