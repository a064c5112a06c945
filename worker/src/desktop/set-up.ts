import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { shellWord } from '#worker-protocol';
import { proxyVariables } from '../gateway/proxy-variables.js';
import { markOf } from '../turn/processes.js';
import { browserFlags, prepareProfile } from './browser.js';
import { lookOf, type App } from './look.js';
import { pathOf, type Programs } from './programs.js';

export const DISPLAY = ':1';
/** Marks the desktop's processes, as a turn's id marks a turn's. */
export const DESKTOP_MARK = 'desktop';

export interface Place {
  /** For the desktop's settings and sockets. It lasts only as long as the computer runs. */
  folder: string;
  environment: { HOME: string; PATH: string; LANG: string };
}

export const script = (command: string[], before = ''): string =>
  `#!/bin/sh\n${before}\nexec ${command.map(shellWord).join(' ')} "$@"\n`;

/** Writes all that the desktop's programs read, and gives their environment. */
export async function setUp(place: Place, programs: Programs, proxyPort: number): Promise<Record<string, string>> {
  const { folder, environment } = place;
  const workspace = join(environment.HOME, 'workspace');
  const own = {
    ...programs.variables,
    PATH: `${environment.PATH}:${join(programs.root, 'usr/bin')}`,
    SHELL: join(folder, 'shell'),
    FONTCONFIG_FILE: join(folder, 'fonts.conf'),
    XDG_CONFIG_DIRS: join(folder, 'xdg'),
    XCURSOR_PATH: join(programs.root, 'usr/share/icons'),
    XCURSOR_THEME: 'Adwaita',
    // There is no message bus, and programs would wait for one or start their own.
    ...{ DBUS_SESSION_BUS_ADDRESS: 'disabled:', GSETTINGS_BACKEND: 'memory', NO_AT_BRIDGE: '1' },
  };
  const inWorkspace = `mkdir -p ${shellWord(workspace)} && cd ${shellWord(workspace)}`;
  const scripts: Record<App | 'shell', string> = {
    browser: script([pathOf(programs, 'browser'), ...browserFlags(environment.HOME, proxyPort)]),
    files: script([pathOf(programs, 'files')], inWorkspace),
    terminal: script([pathOf(programs, 'terminal'), '--disable-server'], inWorkspace),
    // What is typed in the terminal runs with the computer's own libraries.
    shell: script(
      ['env', `PATH=${environment.PATH}`, 'SHELL=/bin/bash', String.raw`PS1=\w\$ `, '/bin/bash'],
      `unset ${Object.keys(programs.variables).join(' ')} XDG_CONFIG_DIRS`,
    ),
  };
  await rm(folder, { recursive: true, force: true });
  for (const [name, text] of Object.entries({ ...lookOf(folder, programs.root), ...scripts })) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text, { mode: name in scripts ? 0o700 : 0o600 });
  }
  // The X server makes this only as root.
  await mkdir('/tmp/.X11-unix', { recursive: true });
  await prepareProfile(environment.HOME);
  const proxy = proxyVariables(`http://127.0.0.1:${proxyPort}`);
  return { ...environment, ...own, ...proxy, ...markOf(DESKTOP_MARK), DISPLAY };
}
