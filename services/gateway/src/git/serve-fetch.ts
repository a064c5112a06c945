import type { IncomingMessage, ServerResponse } from 'node:http';
import { createGunzip } from 'node:zlib';
import { Refusal } from '#contracts';
import { FLUSH, packet } from './packets.js';
import { pipeGit, readAtMost } from './run-git.js';

const MAX_REQUEST_BYTES = 10 * 1024 * 1024;

const protocolOf = ({ headers }: IncomingMessage): string | undefined =>
  String(headers['git-protocol']).split(':').includes('version=2') ? 'version=2' : undefined;

export const serviceHeader = (service: string): Buffer => Buffer.concat([packet(`# service=${service}\n`), FLUSH]);

export function advertiseForFetch(dir: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const protocol = protocolOf(request);
  if (!protocol) response.write(serviceHeader('git-upload-pack'));
  return pipeGit(dir, ['upload-pack', '--stateless-rpc', '--advertise-refs', dir], { protocol }, response);
}

export async function serveFetch(dir: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const input = await readWants(request);
  await pipeGit(dir, ['upload-pack', '--stateless-rpc', dir], { input, protocol: protocolOf(request) }, response);
}

async function readWants(request: IncomingMessage): Promise<Buffer> {
  const encoding = request.headers['content-encoding'] ?? 'identity';
  const body = await readAtMost(request.iterator({ destroyOnReturn: false }), MAX_REQUEST_BYTES, 'The request');
  if (encoding === 'identity') return body;
  if (!/^(x-)?gzip$/.test(encoding)) throw new Refusal('invalid', 'A fetch must be plain or gzip.');
  return readAtMost(createGunzip().end(body), MAX_REQUEST_BYTES, 'The request').catch((error: unknown) => {
    throw error instanceof Refusal ? error : new Refusal('invalid', 'The request is not valid gzip.');
  });
}
