import { join, resolve } from 'node:path';
import { messageOf, OperatorError, type Settings } from '#platform';
import { readIfPresent } from '../system/files.js';
import { run } from '../system/run.js';
import { asRoot, findProgram, onPath } from './program.js';

/** The path of a bubblewrap that is able to make a sandbox on this machine. */
export async function findBubblewrap({ bwrap, cache }: Settings): Promise<string> {
  const path = bwrap === 'bwrap' ? await findOrFetch(cache) : await checkChosen(bwrap);
  try {
    await run(path, ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', '--proc', '/proc', 'true']);
  } catch (error) {
    const fix = namespaceFix((name) => readIfPresent(join('/proc/sys', name.replaceAll('.', '/')))?.trim());
    throw new OperatorError(`bubblewrap cannot make a sandbox here (${messageOf(error)}). ${fix}`);
  }
  return path;
}

async function findOrFetch(cache: string): Promise<string> {
  const { path } = await findProgram(
    {
      name: 'bubblewrap',
      title: 'bubblewrap',
      installed: () => onPath('bwrap'),
      unpacked: (root) => [join(root, 'usr/bin/bwrap')],
      fits: (version) => version.startsWith('bubblewrap'),
      async unpack(apt, root) {
        await apt.update();
        // Its two libraries are part of every Debian system.
        await apt.download(['bubblewrap']);
        await apt.unpackInto(root);
      },
      advice: `Run \`${asRoot('apt-get install bubblewrap')}\`.`,
    },
    cache,
  );
  return path;
}

async function checkChosen(bwrap: string): Promise<string> {
  const version = await run(bwrap, ['--version']).catch(() => '');
  if (!version.startsWith('bubblewrap')) throw new OperatorError(`ADJUTANT_BWRAP is ${bwrap}, which is not bubblewrap`);
  return bwrap.includes('/') ? resolve(bwrap) : bwrap;
}

const SWITCHES = [
  { name: 'kernel.unprivileged_userns_clone', blocking: '0', allowing: '1' },
  { name: 'user.max_user_namespaces', blocking: '0', allowing: '15000' },
  { name: 'kernel.apparmor_restrict_unprivileged_userns', blocking: '1', allowing: '0' },
];

export function namespaceFix(sysctl: (name: string) => string | undefined): string {
  const changes = SWITCHES.filter(({ name, blocking }) => sysctl(name) === blocking)
    .map(({ name, allowing }) => `${name}=${allowing}`)
    .join(' ');
  return changes
    ? `User namespaces are turned off: run \`${asRoot(`sysctl -w ${changes}`)}\`, and keep it in /etc/sysctl.d/.`
    : 'A container or chroot around Adjutant blocks namespaces: run it outside, or give `docker run` the flag `--privileged`.';
}
