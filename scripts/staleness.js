import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');
/** npm writes this record last, so an interrupted install has none. */
export const installRecord = join(root, 'node_modules/.package-lock.json');
export const buildRecord = join(root, 'dist/.sources');

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Judged by versions, not by dates, so that an `npm install` by hand counts too. */
export function modulesAreStale() {
  if (!existsSync(installRecord)) return true;
  const installed = readJson(installRecord).packages;
  return Object.entries(readJson(join(root, 'package-lock.json')).packages).some(
    ([path, { version, optional }]) => path && (installed[path] ? installed[path].version !== version : !optional),
  );
}

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : sourcesIn(path);
    return /(?<!\.spec|\.test)\.ts$/.test(entry.name) ? [path] : [];
  });
}

export function sourceFingerprint() {
  const config = join(root, 'tsconfig.json');
  const folders = new Set(readJson(config).include.map((pattern) => join(root, pattern.split('/')[0])));
  const files = [config, join(root, 'package-lock.json'), ...[...folders].filter(existsSync).flatMap(sourcesIn)];
  const states = files.sort().map((file) => `${file} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`);
  return createHash('sha256').update(states.join('\n')).digest('hex');
}

export const buildIsStale = () => !existsSync(buildRecord) || readFileSync(buildRecord, 'utf8') !== sourceFingerprint();
