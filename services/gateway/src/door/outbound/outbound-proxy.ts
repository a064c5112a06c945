import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { request as send, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Duplex, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import { goesDirect, hostOf, Settings, trustedWith } from '#platform';
import { Denial } from '../http.js';
import { mayAskFor, mayReach } from './addresses.js';
import { dialDirect, secure, Upstream } from './dial.js';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;

@Injectable()
export class Resolver {
  resolve(host: string): Promise<LookupAddress[]> {
    return lookup(host, { all: true });
  }
}

/** An open connection, with the path and headers that a request on it must have. */
export interface Route {
  socket: Socket;
  path: string;
  headers: Record<string, string>;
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
    const server = await this.reach(target, await this.permittedAddresses(hostOf(target)), endOf(client));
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
  async routeTo(target: URL, signal: AbortSignal): Promise<Route> {
    const addresses = await this.permittedAddresses(hostOf(target));
    const [path, headers] = [target.pathname + target.search, { host: target.host }];
    const upstream = this.upstreamFor(target, addresses);
    // Many proxies open tunnels only to port 443.
    if (upstream && this.settings.proxy?.by === 'name' && target.protocol === 'http:') {
      return {
        socket: await upstream.dial(signal),
        path: target.origin + path,
        headers: { ...headers, ...upstream.headers },
      };
    }
    const socket = await this.reach(target, addresses, signal);
    return {
      socket: target.protocol === 'https:' ? await secure(socket, target, this.trusted(), signal) : socket,
      path,
      headers,
    };
  }

  private reach(target: URL, addresses: LookupAddress[], signal: AbortSignal): Promise<Socket> {
    if (signal.aborted) throw new Denial(400, 'The caller has gone.');
    const upstream = this.upstreamFor(target, addresses);
    if (!upstream) return dialDirect(target, addresses, signal);
    const checked = addresses.toSorted((a, b) => a.family - b.family).map(({ address }) => address);
    return upstream.tunnel(target, this.settings.proxy?.by === 'name' ? [hostOf(target)] : checked, signal);
  }

  private upstreamFor(target: URL, addresses: LookupAddress[]): Upstream | undefined {
    const { proxy } = this.settings;
    const known = [hostOf(target), ...addresses.map(({ address }) => address)];
    return proxy && !goesDirect(proxy, known) ? new Upstream(proxy, this.trusted()) : undefined;
  }

  private trusted(): string[] | undefined {
    return trustedWith(this.settings.companyCertificates);
  }

  /** Gives none for a name that is left to the company's proxy to resolve. */
  private async permittedAddresses(host: string): Promise<LookupAddress[]> {
    const { proxy, privateHosts } = this.settings;
    const family = isIP(host);
    const addresses = family ? [{ address: host, family }] : await this.resolver.resolve(host).catch(() => []);
    if (!addresses.length) {
      if (proxy?.by === 'name' && !goesDirect(proxy, [host]) && mayAskFor(host, privateHosts)) return [];
      throw new Denial(502, `The name ${host} is not known.`);
    }
    const own = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
    if (addresses.every(({ address }) => mayReach(host, address, { listed: privateHosts, own }))) {
      return addresses;
    }
    throw new Denial(403, `${host} is a private address. An operator can allow it in ADJUTANT_PRIVATE_HOSTS.`);
  }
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
