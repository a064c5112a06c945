import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Settings } from '#platform';

/** A schema that is slow to get, kept beside the fetched programs. The name must hold its version. */
export async function cachedJson(name: string, make: () => Promise<string>) {
  const folder = join(new Settings({ ADJUTANT_CACHE: process.env.ADJUTANT_CACHE }).cache, 'schemas');
  const file = join(folder, `${name}.json`);
  if (!existsSync(file)) {
    await mkdir(folder, { recursive: true });
    await writeFile(`${file}.${process.pid}`, await make());
    await rename(`${file}.${process.pid}`, file);
  }
  return JSON.parse(await readFile(file, 'utf8'));
}
