// To prepare a git URL, npm runs `npm install` in a temporary clone. Under `--global` that install inherits the flag. It
// replaces the folder being installed, dependencies and all, with a link to the clone, which is then deleted.
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './staleness.js';

const folder = join(process.env.npm_config_global_prefix ?? '', 'lib/node_modules/adjutant');
const inTemporaryClone = /\/_cacache\/tmp\/git-clone[^/]*$/.test(root);

/**
 * To be called first, since npm is still unpacking through the link. The dependencies are left to the `preinstall`
 * script, which npm runs only once it has stopped writing to them.
 */
export function restoreGlobalFolder() {
  if (!inTemporaryClone || !existsSync(folder) || realpathSync(folder) !== root) return;
  unlinkSync(folder);
  mkdirSync(folder);
  copyFileSync(join(root, 'package-lock.json'), join(folder, 'package-lock.json'));
  writeFileSync(join(folder, '.lost-dependencies'), '');
}
