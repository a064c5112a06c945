import { existsSync, readdirSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import { messageOf, OperatorError, run } from '#platform';
import { lock } from '../system/lock.js';
import { tell } from '../system/terminal.js';
import { PrivateApt } from './apt.js';

export interface Program {
  path: string;
  /** The folder it was unpacked in, which also holds the libraries that the system lacks. */
  root?: string;
}

export interface Recipe {
  /** Its folder in the cache. */
  name: string;
  /** What is needed, for people: "nats-server 2.10.23 or later". */
  title: string;
  installed(): string[];
  unpacked(root: string): string[];
  /** Judges what `--version` prints. */
  fits(version: string): boolean;
  unpack(apt: PrivateApt, root: string): Promise<void>;
  advice: string;
}

export const onPath = (name: string): string[] =>
  [...(process.env.PATH ?? '').split(delimiter), '/usr/local/sbin', '/usr/sbin']
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name));

export const entriesOf = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** Folders of shared libraries, relative to an unpacked root. */
export const libraryFolders = (root: string): string[] =>
  ['lib', 'usr/lib']
    .flatMap((lib) => entriesOf(join(root, lib)).map((entry) => join(lib, entry)))
    .filter((folder) => folder.includes('-linux-'));

/** PulseAudio, which Chromium links, keeps a library in a folder of its own. */
export const libraryPath = (root: string, seenAt = root): string =>
  libraryFolders(root)
    .flatMap((folder) => [
      folder,
      ...(existsSync(join(root, folder, 'pulseaudio')) ? [join(folder, 'pulseaudio')] : []),
    ])
    .map((folder) => join(seenAt, folder))
    .join(':');

/** An installed program of a fit version, else Debian's packages unpacked in the cache. */
export async function findProgram(recipe: Recipe, cache: string): Promise<Program> {
  const root = join(cache, recipe.name);
  const cached = (): Promise<Program | undefined> => firstFit(recipe, recipe.unpacked(root), root);
  const found = (await firstFit(recipe, recipe.installed())) ?? (await cached());
  if (found) return found;
  try {
    await mkdir(cache, { recursive: true });
    const release = await lock(`${root}.lock`, () => tell(`Waiting for another process to fetch ${recipe.name}`));
    try {
      if (!(await cached())) await fetchPackages(recipe, cache);
    } finally {
      release();
    }
    const fetched = await cached();
    if (!fetched) throw new Error("Debian's build is too old or does not run here");
    return fetched;
  } catch (error) {
    throw new OperatorError(
      `${recipe.title} is missing, and fetching it failed (${messageOf(error)}). ${recipe.advice}`,
    );
  }
}

async function firstFit(recipe: Recipe, paths: string[], root?: string): Promise<Program | undefined> {
  for (const path of paths.filter((candidate) => existsSync(candidate))) {
    const env = root ? { ...process.env, LD_LIBRARY_PATH: libraryPath(root) } : process.env;
    const version = await run(path, ['--version'], { env, timeout: 60_000 }).catch(() => undefined);
    if (version !== undefined && recipe.fits(version)) return { path, root };
  }
  return undefined;
}

/** The program appears with one rename, so an interrupted fetch leaves only a draft, which the next one removes. */
async function fetchPackages(recipe: Recipe, cache: string): Promise<void> {
  const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  const prefix = `${recipe.name}.draft-`;
  for (const entry of await readdir(cache)) if (entry.startsWith(prefix)) await remove(join(cache, entry));

  tell(`Fetching ${recipe.title} from Debian into ${cache}`);
  const draft = await mkdtemp(join(cache, prefix));
  try {
    await recipe.unpack(new PrivateApt(join(draft, 'apt')), join(draft, 'root'));
    await remove(join(cache, recipe.name));
    await rename(join(draft, 'root'), join(cache, recipe.name));
  } finally {
    await remove(draft);
  }
}
