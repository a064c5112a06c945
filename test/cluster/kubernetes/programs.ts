import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run, Settings } from '#platform';
import { onPath } from '../../../services/cli/src/programs/program.js';
import { lock } from '../../../services/cli/src/system/lock.js';

/** conda-forge's builds for linux-64, each with the SHA-256 of its package. Debian has no control plane. */
const PACKAGES = {
  'kubernetes-server=1.34.3=h6950dcc_0': '631a0431adb3dde7c9599b4dc0f8b8b2c53d2c7bb3b1dc558f66adef0024c907',
  'kubernetes-client=1.34.3=h6950dcc_0': '1d64241b9bc5bd6513094543b98e19ce80918b9df392cee6e001aebaafadcc8e',
  'etcd=3.4.16=ha8f183a_0': '0ecaf7feef2caa0eb0d9f7fb5054c40a54d269167020ec870f8697617361e8a4',
};

/** The folder of etcd, the control plane's programs and kubectl, fetched into the cache on first use. */
export async function findControlPlane() {
  const { cache } = new Settings({ ADJUTANT_CACHE: process.env.ADJUTANT_CACHE });
  const root = join(cache, 'kubernetes');
  const mark = join(root, 'checked');
  await mkdir(cache, { recursive: true });
  const release = await lock(`${root}.lock`, () => console.error('Waiting for another process to fetch Kubernetes'));
  try {
    if (!existsSync(mark) || readFileSync(mark, 'utf8') !== JSON.stringify(PACKAGES)) {
      await fetchInto(root);
      await writeFile(mark, JSON.stringify(PACKAGES));
    }
  } finally {
    release();
  }
  return join(root, 'bin');
}

async function fetchInto(root: string) {
  const client = ['micromamba', 'mamba', 'conda'].flatMap(onPath).find((path) => existsSync(path));
  if (!client) throw new Error('The Kubernetes tests fetch their cluster from conda-forge. Install micromamba.');
  await rm(root, { recursive: true, force: true });
  const flags = ['--yes', '--quiet', '--no-deps', '--override-channels', '--channel', 'conda-forge', '--prefix', root];
  await run(client, ['create', ...flags, ...Object.keys(PACKAGES)]);
  for (const [name, pinned] of Object.entries(PACKAGES)) {
    // The client has checked the package against this.
    const { sha256 } = JSON.parse(readFileSync(join(root, 'conda-meta', `${name.replaceAll('=', '-')}.json`), 'utf8'));
    if (sha256 !== pinned) throw new Error(`${name} has the checksum ${sha256}, not ${pinned}`);
  }
}
