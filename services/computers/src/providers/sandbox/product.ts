import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where the host keeps what a computer runs. */
export interface Product {
  /** The folder of the package. */
  root: string;
  node: string;
}

export const WORKER = 'dist/worker/src/main.js';
export const WORKER_NEEDS = ['package.json', 'dist/worker', 'dist/libs/worker-protocol', 'node_modules'];

export function thisProduct(): Product {
  let root = dirname(fileURLToPath(import.meta.url));
  while (root !== '/' && !existsSync(join(root, 'package.json'))) root = dirname(root);
  return { root, node: process.execPath };
}
