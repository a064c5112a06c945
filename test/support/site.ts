import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** A web server on loopback that answers by path, and notes what it was asked. */
export async function startSite(routes: Record<string, RequestListener>) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname: path, searchParams } = new URL(request.url!, 'http://site');
    requests.push({ path, query: Object.fromEntries(searchParams), headers: request.headers });
    if (routes[path]) routes[path](request, response);
    else response.writeHead(404).end('No such page');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, requests, stop: () => server.close().closeAllConnections() };
}

export const serve =
  (type: string, body: string | Buffer, status = 200, headers = {}): RequestListener =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': type, ...headers }).end(body);

export const serveJson = (body: object, status = 200) => serve('application/json', JSON.stringify(body), status);
