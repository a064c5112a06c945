import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DESKTOP_PROGRAMS, UNPACKED_DESKTOP } from '#worker-protocol';

const NOT_YET =
  "The desktop's programs are not here yet. Adjutant fetches them once, which takes a few minutes, so try again soon. " +
  'If this lasts, `adjutant doctor` tells its operator why.';

/** The desktop's programs, installed or unpacked. */
export interface Programs {
  root: string;
  /** What they need in order to find their own files. */
  variables: Record<string, string>;
}

export const pathOf = ({ root }: Programs, name: keyof typeof DESKTOP_PROGRAMS): string =>
  join(root, DESKTOP_PROGRAMS[name]);

const hasAll = (root: string): boolean => Object.values(DESKTOP_PROGRAMS).every((path) => existsSync(join(root, path)));

/** Fails in words for whoever wanted the desktop. */
export function findPrograms(system = '/', folder: string = UNPACKED_DESKTOP.mount): Programs {
  if (hasAll(system)) return { root: system, variables: {} };
  const root = join(folder, UNPACKED_DESKTOP.root);
  if (hasAll(root)) return { root, variables: variablesFor(root) };
  if (!existsSync(folder)) throw new Error("This computer has no desktop: the desktop's programs are not installed.");
  const problem = join(folder, UNPACKED_DESKTOP.problem);
  throw new Error(existsSync(problem) ? `This computer has no desktop. ${readFileSync(problem, 'utf8')}` : NOT_YET);
}

function variablesFor(root: string): Record<string, string> {
  const libraries = ['usr/lib', 'lib']
    .map((lib) => join(root, lib))
    .flatMap((lib) => (existsSync(lib) ? readdirSync(lib).map((entry) => join(lib, entry)) : []))
    .filter((folder) => folder.includes('-linux-'));
  return {
    LD_LIBRARY_PATH: libraries.flatMap((folder) => [folder, join(folder, 'pulseaudio')]).join(':'),
    XDG_DATA_DIRS: join(root, 'usr/share'),
    XKB_CONFIG_ROOT: join(root, 'usr/share/X11/xkb'),
    XLOCALEDIR: join(root, 'usr/share/X11/locale'),
    GDK_PIXBUF_MODULE_FILE: join(root, UNPACKED_DESKTOP.imageLoaders),
  };
}
