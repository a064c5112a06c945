import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { request as send, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { Duplex, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import { Settings } from '#platform';
import { Denial } from '../http.js';
import { mayReach } from './addresses.js';

const CONNECT_MS = 30_000;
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
    const server = await this.reach(parseTarget(`http://${url}`), client);
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    server.write(head);
    server.on('error', () => client.destroy());
    client.pipe(server).pipe(client);
  }

  async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = parseTarget(request.url ?? '');
    const server = await this.reach(target, response);
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      const headers = { ...endToEnd(request.headers), host: target.host };
      const path = target.pathname + target.search;
      const outgoing = send({ createConnection: () => server, method: request.method, path, headers }, resolve);
      const hungUp = (): void => reject(new Denial(502, `${target.host} closed the connection without an answer.`));
      request.pipe(outgoing.on('error', hungUp).on('close', hungUp));
    });
    await pipeline(answer, response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers)));
  }

  /** Resolves the name once, and connects only to the addresses that were checked. */
  private async reach(target: URL, caller: Writable): Promise<Socket> {
    const host = target.hostname.replace(/^\[|\]$/g, '');
    const addresses = await this.permittedAddresses(host);
    if (caller.destroyed) throw new Denial(400, 'The caller has gone.');
    const server = connect({
      host,
      port: Number(target.port || 80),
      autoSelectFamily: true,
      lookup: (_host, _options, found) => process.nextTick(found, null, addresses),
    });
    server.on('error', () => server.destroy());
    caller.once('close', () => server.destroy());
    await once(server, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) }).catch(() => {
      server.destroy();
      throw new Denial(502, `${target.host} does not answer.`);
    });
    return server;
  }

  async permittedAddresses(host: string): Promise<LookupAddress[]> {
    const family = isIP(host);
    const addresses = family ? [{ address: host, family }] : await this.resolver.resolve(host).catch(() => []);
    if (!addresses.length) throw new Denial(502, `The name ${host} is not known.`);
    const own = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
    if (addresses.every(({ address }) => mayReach(host, address, { listed: this.settings.privateHosts, own }))) {
      return addresses;
    }
    throw new Denial(403, `${host} is a private address. An operator can allow it in ADJUTANT_PRIVATE_HOSTS.`);
  }
}

function parseTarget(url: string): URL {
  const target = URL.canParse(url) ? new URL(url) : undefined;
  if (target?.protocol !== 'http:') throw new Denial(400, 'The proxy takes an http:// address, or CONNECT.');
  return target;
}

const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
