import { once } from 'node:events';
import {
  createServer,
  request as send,
  type ClientRequest,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';

const OFFLINE = 'This computer reaches the web only while its agent works or a person controls its screen.';
const KEY_REFUSED = 407;

/** The gateway's proxy wants a key, which Chromium cannot be given. This stands between them and adds one. */
export class BrowserProxy {
  private loans: { key: string }[] = [];
  private port?: Promise<number>;

  constructor(private readonly gatewaySocket: string) {}

  /** The newest key is the one used. The answer takes it back. */
  lend(key: string): () => void {
    const loan = { key };
    this.loans.push(loan);
    return () => void (this.loans = this.loans.filter((other) => other !== loan));
  }

  /** Gives its loopback port. */
  listen(): Promise<number> {
    return (this.port ??= this.serve());
  }

  private async serve(): Promise<number> {
    const server = createServer({ requestTimeout: 0 }, (request, response) => this.forward(request, response));
    server.on('connect', (request, client, head) => this.tunnel(request, client, head));
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return (server.address() as AddressInfo).port;
  }

  private forward(request: IncomingMessage, response: ServerResponse): void {
    const refuse = (): void => {
      if (response.headersSent) response.destroy();
      else response.writeHead(503, { 'content-type': 'text/plain' }).end(OFFLINE);
    };
    // Any other path would be one of the gateway's own routes.
    const onward = request.url?.startsWith('http://') ? this.withKey(request) : undefined;
    if (!onward) return refuse();
    response.on('close', () => onward.destroy());
    onward.on('error', refuse).on('response', (answer) => {
      // Passed on, this would make Chromium ask for a password.
      if (answer.statusCode === KEY_REFUSED) return refuse();
      answer.on('error', refuse).pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    request.pipe(onward);
  }

  private tunnel(request: IncomingMessage, client: Duplex, head: Buffer): void {
    const refuse = (status = 503): void => void client.end(`HTTP/1.1 ${status} No tunnel\r\n\r\n`);
    client.on('error', () => client.destroy());
    const onward = this.withKey(request);
    if (!onward) return refuse();
    client.on('close', () => onward.destroy());
    onward.on('error', () => refuse());
    onward.end().on('connect', ({ statusCode }, server, early) => {
      server.on('error', () => client.destroy());
      client.on('close', () => server.destroy());
      if (statusCode !== 200) {
        server.destroy();
        return refuse(statusCode === KEY_REFUSED ? undefined : statusCode);
      }
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      client.write(early);
      server.write(head);
      client.pipe(server).pipe(client);
    });
  }

  private withKey({ method, url, headers }: IncomingMessage): ClientRequest | undefined {
    const key = this.loans.at(-1)?.key;
    if (!key) return undefined;
    const authorization = `Basic ${Buffer.from(`turn:${key}`).toString('base64')}`;
    return send({
      socketPath: this.gatewaySocket,
      agent: false,
      method,
      path: url,
      headers: { ...headers, 'proxy-authorization': authorization },
    });
  }
}
