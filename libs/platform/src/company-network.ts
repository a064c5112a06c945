import { createRequire } from 'node:module';
import { rootCertificates } from 'node:tls';
import ipaddr from 'ipaddr.js';
import type * as Undici from 'undici';
import type { CompanyProxy } from './computer-settings.js';
import { readIfPresent } from './files.js';
import type { Settings } from './settings.js';

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1'];

export const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

/** Whether `address` is the address, or in the range, that `entry` names. */
export function isWithin(address: ipaddr.IPv4 | ipaddr.IPv6, entry: string): boolean {
  if (ipaddr.isValid(entry)) return ipaddr.process(entry).toString() === address.toString();
  if (!ipaddr.isValidCIDR(entry)) return false;
  const range = ipaddr.parseCIDR(entry);
  return range[0].kind() === address.kind() && address.match(range);
}

/** Whether a host, known by these names and addresses, is reached without the proxy. Loopback always is. */
export function goesDirect({ except }: Pick<CompanyProxy, 'except'>, known: string[]): boolean {
  const matches = (name: string, entry: string): boolean =>
    ipaddr.isValid(name)
      ? isWithin(ipaddr.process(name), entry)
      : `.${name.replace(/\.$/, '')}`.endsWith(entry.replace(/^\*?\.?/, '.'));
  return [...LOOPBACK, ...except].some((entry) => entry === '*' || known.some((name) => matches(name, entry)));
}

/** For TLS's `ca`, which replaces what Node trusts. Nothing when there is nothing to add. */
export function trustedWith(certificates: string[]): string[] | undefined {
  if (!certificates.length) return undefined;
  const extra = readIfPresent(process.env.NODE_EXTRA_CA_CERTS ?? '');
  return [...rootCertificates, ...(extra ? [extra] : []), ...certificates];
}

export type CompanyNetwork = Pick<Settings, 'proxy' | 'companyCertificates'>;

let joined: CompanyNetwork = { companyCertificates: [] };

/** For clients that open their own sockets. */
export const companyNetwork = (): CompanyNetwork => joined;

let dispatcher: Undici.Dispatcher | undefined;

/** For clients that do not use `fetch`'s own. */
export const companyDispatcher = (): Undici.Dispatcher | undefined => dispatcher;

/** Has every `fetch` of this process use the company's proxy and trust its CA. */
export function joinCompanyNetwork({
  proxy,
  companyCertificates,
  host,
}: Pick<Settings, 'proxy' | 'companyCertificates' | 'host'>): void {
  joined = { proxy, companyCertificates };
  if (!proxy && !companyCertificates.length) return;
  const { Agent, Pool, ProxyAgent, setGlobalDispatcher } = createRequire(import.meta.url)('undici') as typeof Undici;
  const tls = { ca: trustedWith(companyCertificates) };
  dispatcher = new Agent({
    factory: (origin) =>
      proxy && !goesDirect({ except: [...proxy.except, host] }, [hostOf(new URL(origin))])
        ? new ProxyAgent({ uri: proxy.url, requestTls: tls, proxyTls: tls, proxyTunnel: false })
        : new Pool(origin, { connect: tls }),
  });
  setGlobalDispatcher(dispatcher);
}
