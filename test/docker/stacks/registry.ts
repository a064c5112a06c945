import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { packageRoot } from '#platform';

const MODULES = join(packageRoot(), 'node_modules');

/** An npm registry of this checkout's own packages. */
export async function startRegistry(host: string) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const [, name, archive] = /^\/(\w[\w-]*)(\/package\.tgz)?$/.exec(request.url) ?? [];
    const manifest = join(MODULES, name ?? '', 'package.json');
    if (!name || !existsSync(manifest)) return void response.writeHead(404).end();
    if (archive) return void spawn('tar', ['-cz', '--hard-dereference', '-C', MODULES, name]).stdout.pipe(response);
    const release = { ...JSON.parse(readFileSync(manifest, 'utf8')), dist: { tarball: `${url}/${name}/package.tgz` } };
    const listing = { name, 'dist-tags': { latest: release.version }, versions: { [release.version]: release } };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(listing));
  });
  await once(server.listen(0, host), 'listening');
  const url = `http://${host}:${(server.address() as AddressInfo).port}`;
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url, requests, stop };
}
