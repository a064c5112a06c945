import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pack, type Pack } from 'tar-stream';
import { packageRoot } from '#platform';
import { packagesLoadedBy, type Placed } from './worker-packages.js';

export const DOCKERFILE = 'computer.Dockerfile';
const RECIPE = [DOCKERFILE, 'computer-packages.txt', 'desktop-packages.txt'];
const WORKER_CODE = ['dist/worker', 'dist/libs/worker-protocol'];
const NEVER_LOADED = /^node_modules$|\.(map|d\.[cm]?ts)$/;

function filesIn({ from, to }: Placed): Placed[] {
  if (!statSync(from).isDirectory()) return [{ from, to }];
  const names = readdirSync(from).filter((name) => !NEVER_LOADED.test(name));
  return names.sort().flatMap((name) => filesIn({ from: join(from, name), to: join(to, name) }));
}

/** What a build is sent: the recipe, and under `product/` the worker of the package at `root`. */
export function contextFiles(root: string): Placed[] {
  const own = ['package.json', ...WORKER_CODE].map((path) => ({ from: join(root, path), to: path }));
  const product = [...own, ...packagesLoadedBy(root, WORKER_CODE)].flatMap(filesIn);
  return [
    ...RECIPE.map((name) => ({ from: join(packageRoot(), 'docker', name), to: name })),
    ...product.map(({ from, to }) => ({ from, to: join('product', to) })),
  ];
}

export function archiveOfContext(files: Placed[], certificates: string[]): Readable {
  const archive = pack();
  archive.entry({ name: 'company-ca.pem' }, certificates.join(''));
  archive.entry({ name: 'product/node_modules', type: 'directory' });
  addAll(archive, files).catch((error: unknown) => archive.destroy(error as Error));
  return Readable.from(archive, { objectMode: false });
}

async function addAll(archive: Pack, files: Placed[]): Promise<void> {
  for (const { from, to } of files) {
    const { size, mode } = statSync(from);
    await new Promise<void>((resolve, reject) => {
      // The agent must be able to read them, whatever the umask of whoever installed Adjutant.
      const header = { name: to, size, mode: mode & 0o100 ? 0o755 : 0o644 };
      const entry = archive.entry(header, (error) => (error ? reject(error) : resolve()));
      createReadStream(from)
        .on('error', reject)
        .pipe(entry as unknown as NodeJS.WritableStream);
    });
  }
  archive.finalize();
}
