import { join, relative } from 'node:path';
import { isBelow, type FileSystem, type Mount } from './file-system.js';
import { GUEST, GUEST_ENVIRONMENT, HOST_ID_UNDER_ROOT } from './guest.js';

const STAGE = '/run/stage';

function mountFlags({ from, to, writable }: Mount, hidden: string[]): string[] {
  const below = hidden.filter((folder) => isBelow(folder, from));
  const outermost = new Set(below.filter((folder) => !below.some((other) => isBelow(folder, other))));
  const covers = [...outermost].map((folder) => join(to, relative(from, folder)));
  return [
    ...[writable ? '--bind' : '--ro-bind', from, to],
    ...covers.flatMap((cover) => ['--tmpfs', cover, '--remount-ro', cover]),
  ];
}

/** The command line that runs `command` in a computer, for a caller that is not root. */
export function sandboxed(bwrap: string, { mounts, links, hidden }: FileSystem, command: string[]): string[] {
  return [
    ...[bwrap, '--unshare-all', '--unshare-user', '--die-with-parent', '--cap-drop', 'ALL'],
    ...['--uid', String(GUEST.id), '--gid', String(GUEST.id), '--hostname', GUEST.hostname],
    ...['--proc', '/proc', '--dev', '/dev'],
    ...mounts.flatMap((mount) => mountFlags(mount, hidden)),
    ...links.flatMap(({ target, at }) => ['--symlink', target, at]),
    ...['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', GUEST.home, '--clearenv'],
    ...Object.entries(GUEST_ENVIRONMENT).flatMap((variable) => ['--setenv', ...variable]),
    ...['--', ...command],
  ];
}

/**
 * `--uid` only renames the caller, so root must become another user first, who may be unable to enter the folders
 * above the mounts. An outer bubblewrap therefore stages them where anyone can. Its process namespace is what ends
 * the computer with it, since it keeps no right to signal another user.
 */
export function sandboxedFromRoot(bwrap: string, { mounts, links, hidden }: FileSystem, command: string[]): string[] {
  const staged = (index: number): string => `${STAGE}/${index}`;
  const inner = { mounts: mounts.map((mount, index) => ({ ...mount, from: staged(index) })), links, hidden: [] };
  return [
    ...[bwrap, '--unshare-pid', '--die-with-parent', '--dev-bind', '/', '/', '--proc', '/proc'],
    ...['--tmpfs', '/run', '--dir', STAGE, '--ro-bind', bwrap, `${STAGE}/bwrap`],
    // The kernel gives a user namespace a new /proc only while it can see one with no part covered.
    ...['--bind', '/proc', `${STAGE}/proc`, '--chdir', '/'],
    ...mounts.flatMap((mount, index) => mountFlags({ ...mount, to: staged(index) }, hidden)),
    ...['--', 'setpriv', `--reuid=${HOST_ID_UNDER_ROOT}`, `--regid=${HOST_ID_UNDER_ROOT}`, '--clear-groups'],
    ...['--inh-caps=-all', '--', ...sandboxed(`${STAGE}/bwrap`, inner, command)],
  ];
}
