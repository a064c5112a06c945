import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { connect, isIP, isIPv6, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { connect as connectTls } from 'node:tls';
import { hostOf } from '../company-network.js';
import type { CompanyProxy } from '../computer-settings.js';
import { messageOf } from '../errors.js';
import { logger } from '../log.js';
import { NotReached } from './not-reached.js';

const log = logger('outbound');

const CONNECT_MS = 30_000;

const portOf = ({ port, protocol }: URL): number => Number(port || (protocol === 'https:' ? 443 : 80));

/** The socket ends with `signal`, whenever that comes. */
async function opened(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  const end = (): void => void socket.destroy();
  signal.addEventListener('abort', end);
  socket.on('error', end).once('close', () => signal.removeEventListener('abort', end));
  const late = setTimeout(() => socket.destroy(new Error('It took too long.')), CONNECT_MS);
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(late);
  }
}

/** Connects only to these addresses, so the name cannot be made to lead elsewhere after they were checked. */
export function dialDirect(target: URL, addresses: LookupAddress[], signal: AbortSignal): Promise<Socket> {
  const socket = connect({
    host: hostOf(target),
    port: portOf(target),
    autoSelectFamily: true,
    lookup: (_host, _options, found) => process.nextTick(found, null, addresses),
  });
  return opened(socket, 'connect', signal).catch(() => {
    throw new NotReached('no-answer', `${target.host} does not answer.`);
  });
}

/** Speaks TLS with `url`'s host over a socket that leads there. */
export function secure(socket: Socket, url: URL, ca: string[] | undefined, signal: AbortSignal): Promise<Socket> {
  const host = hostOf(url);
  return opened(connectTls({ socket, host, servername: isIP(host) ? undefined : host, ca }), 'secureConnect', signal);
}

/** The company's proxy. Its address and password are the operator's, so what an agent is told names neither. */
export class Upstream {
  private readonly url: URL;
  readonly headers: Record<string, string>;

  constructor(
    { url }: CompanyProxy,
    private readonly ca?: string[],
  ) {
    this.url = new URL(url);
    const { username, password } = this.url;
    const login = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
    this.headers = username ? { 'proxy-authorization': `Basic ${login}` } : {};
  }

  async dial(signal: AbortSignal): Promise<Socket> {
    try {
      const socket = await opened(connect(portOf(this.url), hostOf(this.url)), 'connect', signal);
      return this.url.protocol === 'https:' ? await secure(socket, this.url, this.ca, signal) : socket;
    } catch (error) {
      if (!signal.aborted) log.warn(`ADJUTANT_PROXY cannot be reached: ${messageOf(error)}`);
      throw new NotReached('proxy', "The company's proxy does not answer.");
    }
  }

  /** A tunnel to the first of these names or addresses of `target` that the proxy will open. */
  async tunnel(target: URL, hosts: string[], signal: AbortSignal): Promise<Socket> {
    let status: number | undefined;
    for (const host of hosts) {
      const socket = await this.dial(signal);
      status = await this.ask(socket, `${isIPv6(host) ? `[${host}]` : host}:${portOf(target)}`);
      if (status === 200) return socket;
      socket.destroy();
    }
    const fix = status === 407 ? 'the login in ADJUTANT_PROXY' : "the proxy's rules, and ADJUTANT_PROXY_BY";
    throw new NotReached(
      'proxy',
      `The company's proxy did not open ${target.host} (${status ?? 'no answer'}). An operator can check ${fix}.`,
    );
  }

  private ask(socket: Socket, path: string): Promise<number | undefined> {
    const late = setTimeout(() => socket.destroy(), CONNECT_MS);
    return new Promise<number | undefined>((resolve) => {
      request({ createConnection: () => socket, method: 'CONNECT', path, headers: { host: path, ...this.headers } })
        .on('connect', ({ statusCode }: IncomingMessage, _socket, head: Buffer) => {
          socket.unshift(head);
          resolve(statusCode);
        })
        .on('error', () => resolve(undefined))
        .end();
    }).finally(() => clearTimeout(late));
  }
}
