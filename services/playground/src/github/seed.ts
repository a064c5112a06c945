import { existsSync } from 'node:fs';
import { cp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { accountNamed } from './accounts.js';
import { found } from './errors.js';
import type { Site } from './site.js';

export async function seedShop(site: Site, testsOnly = false): Promise<void> {
  if (site.store.repo('acme/shop')) return;
  const git = site.git({ owner: 'acme', name: 'shop' });
  await git.create();
  const author = found(accountNamed('ada'));
  const files = join(site.dir, 'sample');
  await cp(sampleFolder(), files, { recursive: true });
  // npm leaves a .gitignore out of a package, so the sample keeps it under another name.
  await rename(join(files, 'gitignore'), join(files, '.gitignore'));
  const projectFile = join(files, 'adjutant.project.yaml');
  if (testsOnly) await writeFile(projectFile, (await readFile(projectFile, 'utf8')).replace(/^ +devUrl:.*\n/m, ''));
  await git.commitFolder(files, { branch: 'main', message: 'Open the shop', author });
  await rm(files, { recursive: true });
  const shop = site.addRepo('acme', 'shop', 'main');
  shop.ci = { mode: 'pass' };
  site.addIssue(shop, {
    title: 'Add a footer',
    body: 'The home page stops after the product list. It should end with a footer that names the shop.',
    user: author.login,
  });
}

/** The sample is not compiled, so it is looked for above this file, be that in the source or in `dist`. */
function sampleFolder(): string {
  for (let dir = dirname(fileURLToPath(import.meta.url)); dir !== dirname(dir); dir = dirname(dir)) {
    const sample = join(dir, 'services/playground/sample');
    if (existsSync(sample)) return sample;
  }
  throw new Error('The folder services/playground/sample is missing from this installation');
}
