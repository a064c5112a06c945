// To prepare a git URL, npm runs `npm install` in a temporary clone, and then `prepare` once more. Under `--global`
// that install inherits the flag. It replaces the folder being installed, dependencies and all, with a link to the
// clone, which is then deleted. These two steps undo that.
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './staleness.js';

const { npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: insideThatInstall } = process.env;
const folder = join(prefix, 'lib/node_modules/adjutant');
const inTemporaryClone = /\/_cacache\/tmp\/git-clone[^/]*$/.test(root);
/** Says that the folder was put back for this very clone. */
const record = join(root, '.restored-global-folder');

/** To be called first, since npm is still unpacking through the link. */
export function restoreGlobalFolder() {
  if (!inTemporaryClone || !existsSync(folder) || realpathSync(folder) !== root) return;
  unlinkSync(folder);
  mkdirSync(folder);
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(root, file), join(folder, file));
  writeFileSync(record, '');
}

/** The restored folder, once it is time to install its dependencies again. */
export const folderThatLostDependencies = () => (existsSync(record) && !insideThatInstall ? folder : undefined);
