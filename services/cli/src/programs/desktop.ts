import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { chmod, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asRoot, endingWithUs, messageOf, packageRoot, readIfPresent, run } from '#platform';
import { DESKTOP_PROGRAMS, UNPACKED_DESKTOP } from '#worker-protocol';
import type { PrivateApt } from './apt.js';
import { entriesOf, findProgram, libraryFolders, libraryPath, type Program } from './program.js';

const LIST = 'desktop-packages.txt';
/** Dependencies that the desktop never loads: 3D drivers, scripting and the message bus. */
const UNUSED = /^(libgl1-mesa-dri|libglx-mesa|libllvm|libz3|perl|libperl|dbus|dpkg|tar$|debconf|usrmerge)/;

const packages = (): string[] =>
  readFileSync(join(packageRoot(), 'docker', LIST), 'utf8')
    .split('\n')
    .filter(Boolean);

const installed = (): string[] =>
  Object.values(DESKTOP_PROGRAMS).every((path) => existsSync(`/${path}`)) ? [`/${DESKTOP_PROGRAMS.browser}`] : [];

const unpacked = (root: string): string[] =>
  readIfPresent(join(root, LIST)) === packages().join('\n') ? [join(root, DESKTOP_PROGRAMS.browser)] : [];

export const hasDesktop = (cache: string): boolean =>
  [...installed(), ...unpacked(join(cache, UNPACKED_DESKTOP.folder, UNPACKED_DESKTOP.root))].length > 0;

export const desktopAdvice = (): string =>
  `Run \`${asRoot(`apt-get install --no-install-recommends ${packages().join(' ')}`)}\`, or set ADJUTANT_COMPUTERS=docker.`;

/** The programs of a `sandbox` computer's desktop. A failure is also left where computers can read it. */
export async function findDesktop(cache: string): Promise<Program> {
  const folder = join(cache, UNPACKED_DESKTOP.folder);
  const problem = join(folder, UNPACKED_DESKTOP.problem);
  if (await mkdir(folder, { recursive: true })) await chmod(folder, 0o755);
  await rm(problem, { force: true });
  const recipe = {
    name: UNPACKED_DESKTOP.root,
    title: "The desktop's software",
    installed,
    unpacked,
    fits: (version: string) => version.includes('Chromium'),
    unpack,
    advice: desktopAdvice(),
  };
  try {
    return await findProgram(recipe, folder);
  } catch (error) {
    await writeFile(problem, messageOf(error));
    await chmod(problem, 0o644);
    throw error;
  }
}

/** It takes minutes, which no start should wait for. Running computers see the programs as soon as they are there. */
export function fetchDesktopMeanwhile(cache: string): void {
  if (hasDesktop(cache)) return;
  const fetcher = [process.execPath, join(import.meta.dirname, '../children/fetch-desktop.js'), cache];
  spawn('setpriv', endingWithUs('nice', fetcher), { stdio: 'ignore' }).unref();
}

async function unpack(apt: PrivateApt, root: string): Promise<void> {
  await apt.update();
  // Also what the system has, so that the desktop is the same everywhere, and outlasts changes to the system.
  await apt.download((await apt.closureOf(packages())).filter((name) => !UNUSED.test(name)));
  await apt.unpackInto(root);
  await writeIndexes(root);
  await findXkbcompOnPath(join(root, DESKTOP_PROGRAMS.server));
  await writeFile(join(root, LIST), packages().join('\n'));
  // Root's computers run as another user.
  await run('chmod', ['-R', 'a+rX', root]);
}

/** What the packages' own scripts would do at installation. */
async function writeIndexes(root: string): Promise<void> {
  const inRoot = (program: string, args: string[]): Promise<string> =>
    run(join(root, program), args, { env: { PATH: process.env.PATH, LD_LIBRARY_PATH: libraryPath(root) } });
  const libraries = libraryFolders(root).find((folder) => folder.startsWith('usr/')) ?? 'usr/lib';
  const loaders = join(root, libraries, 'gdk-pixbuf-2.0/2.10.0/loaders');
  const index = await inRoot(
    join(libraries, 'gdk-pixbuf-2.0/gdk-pixbuf-query-loaders'),
    entriesOf(loaders).map((loader) => join(loaders, loader)),
  );
  const seenAt = join(UNPACKED_DESKTOP.mount, UNPACKED_DESKTOP.root);
  await writeFile(join(root, UNPACKED_DESKTOP.imageLoaders), `${index.replaceAll(root, seenAt)}\n`);
  await inRoot(join(libraries, 'glib-2.0/glib-compile-schemas'), [join(root, 'usr/share/glib-2.0/schemas')]);
  await inRoot('usr/bin/update-mime-database', ['-n', join(root, 'usr/share/mime')]);
}

/** The X server runs `xkbcomp` from a folder that is compiled in, and has no setting for it. An empty name means PATH. */
async function findXkbcompOnPath(server: string): Promise<void> {
  const bytes = await readFile(server);
  const folder = '\0/usr/bin\0';
  const at = bytes.indexOf(folder);
  if (at < 0 || at !== bytes.lastIndexOf(folder)) throw new Error("Debian's X server cannot be run from another place");
  await writeFile(server, bytes.fill(0, at, at + folder.length));
}
