import { join, resolve } from 'node:path';
import { asRoot, messageOf, namespaceFix, OperatorError, run, type Settings } from '#platform';
import { findProgram, onPath } from './program.js';

/** The path of a bubblewrap that is able to make a sandbox on this machine. */
export async function findBubblewrap({ bwrap, cache }: Settings): Promise<string> {
  const path = bwrap === 'bwrap' ? await findOrFetch(cache) : await checkChosen(bwrap);
  try {
    await run(path, ['--unshare-all', '--unshare-user', '--ro-bind', '/', '/', '--proc', '/proc', 'true']);
  } catch (error) {
    throw new OperatorError(`bubblewrap cannot make a sandbox here (${messageOf(error)}). ${namespaceFix()}`);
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
