import { join } from 'node:path';
import { readIfPresent } from './files.js';
import { isRoot } from './run.js';

export const asRoot = (command: string): string => (isRoot() ? command : `sudo ${command}`);

const readSysctl = (name: string): string | undefined =>
  readIfPresent(join('/proc/sys', name.replaceAll('.', '/')))?.trim();

const SWITCHES = [
  { name: 'kernel.unprivileged_userns_clone', blocking: '0', allowing: '1' },
  { name: 'user.max_user_namespaces', blocking: '0', allowing: '15000' },
  { name: 'kernel.apparmor_restrict_unprivileged_userns', blocking: '1', allowing: '0' },
];

export function namespaceFix(sysctl = readSysctl): string {
  const changes = SWITCHES.filter(({ name, blocking }) => sysctl(name) === blocking)
    .map(({ name, allowing }) => `${name}=${allowing}`)
    .join(' ');
  return changes
    ? `User namespaces are turned off: run \`${asRoot(`sysctl -w ${changes}`)}\`, and keep it in /etc/sysctl.d/.`
    : 'A container or chroot around Adjutant blocks namespaces: run it outside, or give `docker run` the flag `--privileged`.';
}
