import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { run } from '#platform';
import { UNPACKED_DESKTOP } from '#worker-protocol';
import type { Disk } from './disk.js';
import { GUEST } from './guest.js';
import { workerFiles, type Product } from './product.js';

export interface Mount {
  /** A real path on the host. */
  from: string;
  to: string;
  writable?: boolean;
}

/** All that a computer sees of the host. */
export interface FileSystem {
  mounts: Mount[];
  links: { target: string; at: string }[];
  /** Host folders that stay out of sight even when they lie below a mount. */
  hidden: string[];
}

interface Folders {
  data: string;
  gateway: string;
  desktop?: string;
}

const BESIDE_USR = ['/bin', '/sbin', '/lib', '/lib32', '/lib64'];
const FROM_ETC = ['/etc/alternatives', '/etc/ssl/certs', '/etc/ssl/openssl.cnf', '/etc/ld.so.cache', '/etc/os-release'];
const NPM = 'lib/node_modules/npm';

export const isBelow = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);
const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
const mount = (from: string, to = from, writable = false): Mount => ({ from: realpathSync(from), to, writable });

export async function fileSystemOf(
  disk: Disk,
  product: Product,
  { data, gateway, desktop }: Folders,
): Promise<FileSystem> {
  const node = await nodeInstallation(realpathSync(product.node));
  const system = ['/usr', ...BESIDE_USR.filter((path) => !isLink(path)), ...FROM_ETC].filter(existsSync);
  return {
    mounts: [
      ...system.map((path) => mount(path)),
      ...node.mounts,
      ...(desktop ? [mount(desktop, UNPACKED_DESKTOP.mount)] : []),
      ...workerFiles(product).map(({ from, to }) => mount(from, join(GUEST.product, to))),
      ...disk.etc.map(({ path, name }) => mount(path, join('/etc', name))),
      mount(disk.credential, GUEST.credential),
      mount(gateway, GUEST.gateway),
      mount(disk.home, GUEST.home, true),
      mount(disk.tmp, '/tmp', true),
      mount(disk.shm, '/dev/shm', true),
    ],
    links: [...BESIDE_USR.filter(isLink).map((at) => ({ target: readlinkSync(at), at })), ...node.links],
    hidden: [data, product.root].map((folder) => realpathSync(folder)),
  };
}

/** Node, its npm and its own libraries, but nothing else of a prefix that may be somebody's home. */
async function nodeInstallation(node: string): Promise<Omit<FileSystem, 'hidden'>> {
  const prefix = dirname(dirname(node));
  const hasNpm = existsSync(join(prefix, NPM));
  // ldd fails on a static build, which needs no library.
  const linked = (await run('ldd', [node]).catch(() => '')).matchAll(/=> (\/.*) \(0x/g);
  const libraries = [...linked]
    .map(([, path = '']) => join(path))
    .filter((path) => dirname(path) === join(prefix, 'lib'));
  const parts = [...libraries, ...(hasNpm ? [join(prefix, NPM)] : [])];
  return {
    mounts: [
      mount(node, `${GUEST.node}/bin/node`),
      ...parts.map((path) => mount(path, join(GUEST.node, relative(prefix, path)))),
    ],
    links: (hasNpm ? ['npm', 'npx'] : []).map((name) => ({
      target: `../${NPM}/bin/${name}-cli.js`,
      at: `${GUEST.node}/bin/${name}`,
    })),
  };
}
