import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { packageRoot } from '#platform';

/** Where the host keeps what a computer runs. */
export interface Product {
  /** The folder of the package. */
  root: string;
  node: string;
}

export const WORKER = 'dist/worker/src/main.js';
const WORKER_NEEDS = ['package.json', 'dist/worker', 'dist/libs/worker-protocol'];
const MODULES = 'node_modules';

/** The files that the worker loads, each with its place relative to the package's folder in a computer. */
export function workerFiles({ root }: Product): { from: string; to: string }[] {
  const own = [...WORKER_NEEDS, ...(existsSync(join(root, MODULES)) ? [MODULES] : [])];
  return [
    ...own.map((path) => ({ from: join(root, path), to: path })),
    ...(isHoisted(root) ? [{ from: dirname(root), to: join('..', MODULES) }] : []),
  ];
}

/** Installed into a project, the package has its dependencies beside it. A global one's neighbours are strangers. */
function isHoisted(root: string): boolean {
  if (basename(dirname(root)) !== MODULES) return false;
  const { dependencies = {} } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as {
    dependencies?: object;
  };
  return Object.keys(dependencies).some((name) => !existsSync(join(root, MODULES, name)));
}

export const thisProduct = (): Product => ({ root: packageRoot(), node: process.execPath });
