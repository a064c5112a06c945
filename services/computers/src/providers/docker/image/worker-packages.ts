import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { z } from 'zod';

export interface Placed {
  from: string;
  to: string;
}

const Names = z.record(z.string(), z.string()).default({}).transform(Object.keys);
const Manifest = z.object({ dependencies: Names, optionalDependencies: Names });
const manifestOf = (folder: string): z.infer<typeof Manifest> =>
  Manifest.parse(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')));

const IMPORT = /\b(?:from|import|require|resolve)\s*\(?['"]((?:@[\w.-]+\/)?\w[\w.-]*)[/'"]/g;

/** The installed packages that the code in these folders of `root` loads, each with its place in a new tree. */
export function packagesLoadedBy(root: string, folders: string[]): Placed[] {
  const code = folders
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(root, folder, file)),
    )
    .filter((file) => file.endsWith('.js'))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
  const imported = new Set([...code.matchAll(IMPORT)].map(([, name]) => name));
  const needed = manifestOf(root).dependencies.filter((name) => imported.has(name));
  return place({ from: realpathSync(root), to: '' }, { dependencies: needed, optionalDependencies: [] }, new Map());
}

/** A package goes below the one that needs it, unless Node would find that very copy further up. */
function place(
  parent: Placed,
  { dependencies, optionalDependencies }: z.infer<typeof Manifest>,
  above: Map<string, string>,
): Placed[] {
  const own = new Map<string, string>();
  for (const name of [...dependencies, ...optionalDependencies]) {
    const folder = installedFor(parent.from, name);
    if (!folder && !optionalDependencies.includes(name) && !isBuiltin(name))
      throw new Error(`The package ${name} is not installed`);
    if (folder && above.get(name) !== folder) own.set(name, folder);
  }
  const visible = new Map([...above, ...own]);
  return [...own].flatMap(([name, from]) => {
    const placed = { from, to: join(parent.to, 'node_modules', name) };
    return [placed, ...place(placed, manifestOf(from), visible)];
  });
}

function installedFor(folder: string, name: string): string | undefined {
  const candidate = join(folder, 'node_modules', name);
  if (existsSync(join(candidate, 'package.json'))) return realpathSync(candidate);
  return folder === '/' ? undefined : installedFor(dirname(folder), name);
}
