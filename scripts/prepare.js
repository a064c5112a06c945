// Installs and builds what is stale. run.js calls it under a lock, so another run may just have done the work.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { restoreGlobalFolder } from './global-git-install.js';
import { buildIsStale, buildRecord, installRecord, modulesAreStale, root, sourceFingerprint } from './staleness.js';

// As the `prepare` script, this inherits the options of the npm that runs it.
const NPM = ['--global=false', '--dry-run=false', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];

function step(doing, command, args) {
  console.error(doing);
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit' });
  if (status === 0) return;
  console.error(`adjutant: ${doing.toLowerCase()} failed${error ? `: ${error.message}` : ''}`);
  process.exit(status ?? 1);
}

restoreGlobalFolder();

if (modulesAreStale()) {
  const how = existsSync(installRecord) ? ['install', '--no-save'] : ['ci'];
  step('Installing packages', 'npm', [...how, '--include=dev', ...NPM]);
}

if (process.argv.includes('--build') && buildIsStale()) {
  // Taken first, so that an edit during the build leaves it stale.
  const fingerprint = sourceFingerprint();
  // Checking types is most of the compiler's time, and is the job of `npm run typecheck`.
  step('Building', process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck']);
  writeFileSync(buildRecord, fingerprint);
}
