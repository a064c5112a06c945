import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { packageRoot, run } from '#platform';
import { debianRelease } from '../../../dist/services/cli/src/programs/apt.js';
import { sourceLists, TARGET_FORMAT } from '../../../dist/services/cli/src/programs/sources.js';
import { lock } from '../../../dist/services/cli/src/system/lock.js';
import { findMmdebstrap } from './programs.js';

const packages = () =>
  ['computer-packages.txt', 'desktop-packages.txt']
    .flatMap((list) =>
      readFileSync(join(packageRoot(), 'docker', list), 'utf8')
        .replace(/#.*/g, '')
        .split(/\s+/),
    )
    .filter(Boolean);

/** Stands in for the `node` image, which only a registry has: Debian, a computer's packages, and this machine's Node. */
export async function importBaseImage(docker, cache) {
  const key = createHash('sha256')
    .update([process.version, ...packages().sort()].join())
    .digest('hex')
    .slice(0, 12);
  const name = `adjutant-test-base:${key}`;
  const folder = join(cache, 'docker-base');
  await mkdir(folder, { recursive: true });
  const release = await lock(`${folder}.lock`, () =>
    console.error('Waiting for another process to make the base image'),
  );
  try {
    if ((await docker.listImages({ filters: { reference: [name] } })).length) return name;
    const archive = join(folder, `${key}.tar`);
    if (!existsSync(archive)) await bootstrap(archive, cache);
    const progress = await docker.importImage(archive, { repo: name });
    const events = await new Promise((resolve, reject) =>
      docker.modem.followProgress(progress, (error, all) => (error ? reject(error) : resolve(all))),
    );
    const failure = events.find(({ error }) => error);
    if (failure) throw new Error(`The base image could not be imported: ${failure.error}`);
    return name;
  } finally {
    release();
  }
}

async function bootstrap(archive, cache) {
  console.error(`Making a base image from Debian's packages in ${archive}`);
  const folder = dirname(archive);
  for (const outdated of await readdir(folder)) await rm(join(folder, outdated), { recursive: true });
  const { codename } = debianRelease();
  const [sources] = sourceLists(
    await run('apt-get', ['indextargets', '--no-release-info', '--format', TARGET_FORMAT]),
    codename,
  );
  const node = realpathSync(process.execPath);
  const draft = join(folder, 'draft.tar');
  const addNode = [
    'cp "$NODE" "$1/usr/local/bin/node"',
    'mkdir -p "$1/usr/local/lib/node_modules"',
    'cp -rL "$NPM" "$1/usr/local/lib/node_modules/npm"',
    'for name in npm npx; do ln -s ../lib/node_modules/npm/bin/$name-cli.js "$1/usr/local/bin/$name"; done',
  ];
  const flags = [
    ...['--mode=root', '--variant=apt', `--include=${packages().join()}`, '--aptopt=Acquire::Retries "2"'],
    ...['man', 'doc', 'locale'].map((unused) => `--dpkgopt=path-exclude=/usr/share/${unused}/*`),
    ...['--dpkgopt=force-unsafe-io', `--customize-hook=${addNode.join(' && ')}`],
  ];
  const mmdebstrap = await findMmdebstrap(cache);
  // It looks for its own mmtarfilter on the path.
  const PATH = `${process.env.PATH}:${dirname(mmdebstrap)}`;
  const env = { ...process.env, PATH, TMPDIR: folder, NODE: node, NPM: join(node, '../../lib/node_modules/npm') };
  // In namespaces of its own, so that an interrupted run leaves no mount and no process.
  const apart = ['--mount', '--pid', '--fork', '--kill-child', '--mount-proc', mmdebstrap];
  await run('unshare', [...apart, ...flags, codename, draft, ...sources.trim().split('\n')], { env });
  await rename(draft, archive);
}
