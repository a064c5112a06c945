import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { request as send, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import { GuardedRoutes, NotReached, publicOr, Settings, type Route } from '#platform';
import { Denial } from '../http.js';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;

@Injectable()
export class Resolver {
  resolve(host: string): Promise<LookupAddress[]> {
    return lookup(host, { all: true });
  }
}

/** A computer's way to the internet, which leads to nothing private. */
@Injectable()
export class OutboundProxy {
  constructor(
    private readonly settings: Settings,
    private readonly resolver: Resolver,
  ) {}

  async tunnel({ url = '' }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    if (!/^[^/@?#\\]+:\d+$/.test(url)) throw new Denial(400, 'CONNECT needs a host and a port.');
    const target = parseTarget(`http://${url}`);
    const server = await this.routes().tunnelTo(target, endOf(client)).catch(denied);
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    server.write(head);
    server.on('error', () => client.destroy());
    client.pipe(server).pipe(client);
  }

  async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = parseTarget(request.url ?? '');
    const { socket, path, headers: routing } = await this.routeTo(target, endOf(response));
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      const headers = { ...endToEnd(request.headers), ...routing };
      const outgoing = send({ createConnection: () => socket, method: request.method, path, headers }, resolve);
      const hungUp = (): void => reject(new Denial(502, `${target.host} closed the connection without an answer.`));
      request.pipe(outgoing.on('error', hungUp).on('close', hungUp));
    });
    await pipeline(answer, response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers)));
  }

  /** A guarded way to an http or https address. It closes with `signal`. */
  routeTo(target: URL, signal: AbortSignal): Promise<Route> {
    return this.routes().routeTo(target, signal).catch(denied);
  }

  private routes(): GuardedRoutes {
    const resolve = (host: string): Promise<LookupAddress[]> => this.resolver.resolve(host);
    return new GuardedRoutes({ ...publicOr(this.settings.privateHosts), resolve, network: this.settings });
  }
}

function denied(error: unknown): never {
  if (!(error instanceof NotReached)) throw error;
  if (error.reason !== 'refused') throw new Denial(502, error.message);
  throw new Denial(403, `${error.host} is a private address. An operator can allow it in ADJUTANT_PRIVATE_HOSTS.`);
}

function endOf(caller: Writable): AbortSignal {
  const gone = new AbortController();
  if (caller.destroyed) gone.abort();
  caller.once('close', () => gone.abort());
  return gone.signal;
}

function parseTarget(url: string): URL {
  const target = URL.canParse(url) ? new URL(url) : undefined;
  if (target?.protocol !== 'http:') throw new Denial(400, 'The proxy takes an http:// address, or CONNECT.');
  return target;
}

const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
