import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder of Adjutant's package, whether this runs from the source or from the build. */
export function packageRoot(): string {
  let root = dirname(fileURLToPath(import.meta.url));
  while (root !== '/' && !existsSync(join(root, 'package.json'))) root = dirname(root);
  return root;
}
