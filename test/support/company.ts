import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as send } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';

/** A company's CA in `folder`, and a server's certificate from it. */
export function makeCertificates(folder: string) {
  const make = (name: string, ...more: string[]) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
    const flags = ['req', '-x509', ...key, '-out', `${name}.pem`, '-subj', `/CN=${name}`, '-days', '2', ...more];
    execFileSync('openssl', flags, { cwd: folder, stdio: 'pipe' });
  };
  make('ca');
  const extensions = ['subjectAltName=DNS:localhost,DNS:*.site.test,IP:127.0.0.1', 'basicConstraints=CA:FALSE'];
  make('site', '-CA', 'ca.pem', '-CAkey', 'ca.key', ...extensions.flatMap((extension) => ['-addext', extension]));
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  return { caFile: join(folder, 'ca.pem'), tls: { key: read('site.key'), cert: read('site.pem') } };
}

export async function listening(server) {
  server.on('connection', (socket) => socket.on('error', () => socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, stop: () => void server.close().closeAllConnections() };
}

/** A proxy that wants a login, and notes what it was asked. Whatever the host, it leads only to a site of its own. */
export async function startCompanyProxy(tls: object) {
  const greet = (request, response) =>
    response.writeHead(200, { 'content-type': 'text/plain' }).end(`Hello from ${request.headers.host}${request.url}`);
  const [plain, secure] = [await listening(createServer(greet)), await listening(createTlsServer(tls, greet))];
  const asked: string[] = [];
  const admits = ({ method, url, headers }) =>
    asked.push(`${method} ${url}`) && headers['proxy-authorization'] === `Basic ${btoa('adjutant:p@ss')}`;
  const server = createServer((request, response) => {
    if (!admits(request)) return void response.writeHead(407).end();
    const { host, pathname: path } = new URL(request.url!);
    send({ host: '127.0.0.1', port: plain.port, path, headers: { host } }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    ).end();
  }).on('connect', (request, client) => {
    client.on('error', () => client.destroy());
    if (!admits(request)) return void client.end('HTTP/1.1 407 Who are you\r\n\r\n');
    const site = connect(request.url!.endsWith(':443') ? secure.port : plain.port, '127.0.0.1');
    client.write('HTTP/1.1 200 Open\r\n\r\n');
    client.pipe(site.on('error', () => client.destroy())).pipe(client);
  });
  const proxy = await listening(server);
  return {
    url: `http://adjutant:p%40ss@127.0.0.1:${proxy.port}`,
    asked,
    ports: { plain: plain.port, secure: secure.port },
    stop: () => [proxy, plain, secure].forEach(({ stop }) => stop()),
  };
}
