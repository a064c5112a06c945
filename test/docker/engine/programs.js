import { join } from 'node:path';
import { findProgram, libraryPath, onPath } from '../../../dist/services/cli/src/programs/program.js';

const recipe = (name, packages, rest) => ({
  name,
  title: name,
  async unpack(apt, root) {
    await apt.update();
    await apt.downloadWithMissingDependencies(packages);
    await apt.unpackInto(root);
  },
  advice: 'The Docker tests need Debian and its mirror, or ADJUTANT_TEST_ENGINE.',
  ...rest,
});

/** The folder of Debian's engine, and the variables under which its programs run from there. */
export async function findEngine(cache) {
  const { root } = await findProgram(
    recipe('docker-engine', ['docker.io', 'containerd', 'runc', 'tini', 'iptables', 'iproute2'], {
      installed: () => [],
      unpacked: (root) => [join(root, 'usr/sbin/dockerd')],
      fits: (version) => version.startsWith('Docker version'),
    }),
    cache,
  );
  const folders = ['usr/sbin', 'usr/bin', 'sbin', 'bin'];
  const PATH = [root, '/'].flatMap((prefix) => folders.map((folder) => join(prefix, folder))).join(':');
  const libraries = libraryPath(root);
  const XTABLES_LIBDIR = libraries.replace(/(?=:|$)/g, '/xtables');
  return { root, env: { PATH, LD_LIBRARY_PATH: libraries, XTABLES_LIBDIR } };
}

export async function findMmdebstrap(cache) {
  const { path } = await findProgram(
    recipe('mmdebstrap', ['mmdebstrap'], {
      installed: () => onPath('mmdebstrap'),
      unpacked: (root) => [join(root, 'usr/bin/mmdebstrap')],
      fits: (version) => version.startsWith('mmdebstrap'),
    }),
    cache,
  );
  return path;
}
