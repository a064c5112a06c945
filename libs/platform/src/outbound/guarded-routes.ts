import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type Socket } from 'node:net';
import { companyNetwork, goesDirect, hostOf, trustedWith, type CompanyNetwork } from '../company-network.js';
import { messageOf } from '../errors.js';
import { isOutsideName, type AddressRule } from './addresses.js';
import { dialDirect, secure, Upstream } from './dial.js';
import { NotReached } from './not-reached.js';

export interface Guard extends AddressRule {
  /** By default, the system's resolver. */
  resolve?(host: string): Promise<LookupAddress[]>;
  /** By default, the one that this process joined. */
  network?: CompanyNetwork;
}

/** An open connection, with the path and headers that a request on it must have. */
export interface Route {
  socket: Socket;
  path: string;
  headers: Record<string, string>;
}

/** Connections that lead only where the guard allows. Each closes with its signal, and a failure is a `NotReached`. */
export class GuardedRoutes {
  private readonly network: CompanyNetwork;

  constructor(private readonly guard: Guard) {
    this.network = guard.network ?? companyNetwork();
  }

  /** A bare connection to the target's host and port. */
  async tunnelTo(target: URL, signal: AbortSignal): Promise<Socket> {
    return this.reach(target, await this.permittedAddresses(hostOf(target)), signal);
  }

  /** A way to an http or https address. */
  async routeTo(target: URL, signal: AbortSignal): Promise<Route> {
    const addresses = await this.permittedAddresses(hostOf(target));
    const [path, headers] = [target.pathname + target.search, { host: target.host }];
    const upstream = this.upstreamFor(target, addresses);
    // Many proxies open tunnels only to port 443.
    if (upstream && this.network.proxy?.by === 'name' && target.protocol === 'http:') {
      return {
        socket: await upstream.dial(signal),
        path: target.origin + path,
        headers: { ...headers, ...upstream.headers },
      };
    }
    const socket = await this.reach(target, addresses, signal);
    if (target.protocol !== 'https:') return { socket, path, headers };
    try {
      return { socket: await secure(socket, target, this.trusted(), signal), path, headers };
    } catch (error) {
      throw new NotReached('tls', `No secure connection to ${target.host} could be made: ${messageOf(error)}`);
    }
  }

  private reach(target: URL, addresses: LookupAddress[], signal: AbortSignal): Promise<Socket> {
    if (signal.aborted) throw new NotReached('no-answer', 'The caller has gone.');
    const upstream = this.upstreamFor(target, addresses);
    if (!upstream) return dialDirect(target, addresses, signal);
    const checked = addresses.toSorted((a, b) => a.family - b.family).map(({ address }) => address);
    return upstream.tunnel(target, this.network.proxy?.by === 'name' ? [hostOf(target)] : checked, signal);
  }

  private upstreamFor(target: URL, addresses: LookupAddress[]): Upstream | undefined {
    const { proxy } = this.network;
    const known = [hostOf(target), ...addresses.map(({ address }) => address)];
    return proxy && !goesDirect(proxy, known) ? new Upstream(proxy, this.trusted()) : undefined;
  }

  private trusted(): string[] | undefined {
    return trustedWith(this.network.companyCertificates);
  }

  /** Gives none for a name that is left to the company's proxy to resolve. */
  private async permittedAddresses(host: string): Promise<LookupAddress[]> {
    const { guard } = this;
    const { proxy } = this.network;
    const family = isIP(host);
    const addresses = family
      ? [{ address: host, family }]
      : await (guard.resolve?.(host) ?? lookup(host, { all: true })).catch(() => []);
    if (!addresses.length) {
      const mayAsk = guard.mayAskFor?.(host) ?? isOutsideName(host);
      if (proxy?.by === 'name' && !goesDirect(proxy, [host]) && mayAsk) return [];
      throw new NotReached('unknown-name', `The name ${host} is not known.`);
    }
    if (addresses.every(({ address }) => guard.mayReach(host, address))) return addresses;
    throw new NotReached('refused', `${host} leads to an address that may not be reached.`, host);
  }
}
