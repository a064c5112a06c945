import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';

const read = (path) => readFileSync(new URL(path, import.meta.url));

export function createShop() {
  const routes = new Map([
    ['/', { type: 'text/html; charset=utf-8', body: read('public/index.html') }],
    ['/api/products', { type: 'application/json', body: read('build/catalog.json') }],
  ]);
  return createServer((request, response) => {
    const route = routes.get(request.url.split('?')[0]);
    if (route) response.writeHead(200, { 'content-type': route.type }).end(route.body);
    else response.writeHead(404).end('Not found');
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const port = Number(process.env.PORT ?? 3000);
  createShop().listen(port, '127.0.0.1', () => console.log(`The shop is at http://localhost:${port}`));
}
