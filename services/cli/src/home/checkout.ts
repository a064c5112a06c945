import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfPresent } from '#platform';

const isCheckout = (folder: string): boolean =>
  existsSync(join(folder, '.git')) && /"name":\s*"adjutant"/.test(readIfPresent(join(folder, 'package.json')) ?? '');

/** The git checkout of Adjutant that a path lies in, or would once it is made. */
export function checkoutAround(path: string): string | undefined {
  const folder = existsSync(path) ? realpathSync(path) : path;
  if (isCheckout(folder)) return folder;
  return folder === '/' ? undefined : checkoutAround(dirname(folder));
}
