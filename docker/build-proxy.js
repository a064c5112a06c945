// The only way out of a stack's build. It runs in a container whose network the build shares, and adds the turn's key
// to each request, so that the code being built never holds one.
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';

const { SOCKET, KEY, PORT } = process.env;
const authorization = `Basic ${btoa(`turn:${KEY}`)}`;
const ignore = () => undefined;

const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
  // Any other address would be one of the gateway's own routes.
  if (!incoming.url.startsWith('http://')) return void response.writeHead(400).end('This is only a proxy.\n');
  const headers = { ...incoming.headers, 'proxy-authorization': authorization };
  const outgoing = request({ socketPath: SOCKET, method: incoming.method, path: incoming.url, headers }, (answer) =>
    pipeline(answer, response.writeHead(answer.statusCode, answer.headers), ignore),
  );
  incoming.pipe(outgoing.on('error', () => response.destroy()));
});

server.on('connect', ({ url }, client, head) => {
  const gateway = connect(SOCKET);
  gateway.write(`CONNECT ${url} HTTP/1.1\r\nHost: ${url}\r\nProxy-Authorization: ${authorization}\r\n\r\n`);
  gateway.write(head);
  pipeline(client, gateway, client, ignore);
});

server.listen(Number(PORT), '127.0.0.1', () => console.log('Listening'));
