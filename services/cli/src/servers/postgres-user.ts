import { statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isRoot, run, type Invocation } from '#platform';
import { libraryPath, type Program } from '../programs/program.js';

/** How PostgreSQL's programs are run, and where they see their folder. */
export interface PostgresUser {
  folder: string;
  invoke(tool: 'initdb' | 'postgres', args: string[]): Invocation;
  /** Makes a path and all below it theirs. */
  give(path: string): Promise<void>;
}

// The two folders are opened before /run is covered, in case they lie below it.
const BIND_FOLDERS = `set -e
exec 3<"$1" 4<"$2"
shift 2
mount -n -t tmpfs -o mode=755 tmpfs /run
mkdir -m 755 /run/postgres /run/programs
mount -n --no-canonicalize --bind /proc/self/fd/3 /run/postgres
mount -n --no-canonicalize --rbind /proc/self/fd/4 /run/programs
cd /
exec "$@" 3<&- 4<&-`;

/**
 * PostgreSQL refuses to run as root, and another user may be unable to enter the folders above the home or the
 * cache. So under root it gets a mount namespace of its own, in which both are bound below /run.
 */
export async function postgresUser({ path, root }: Program, folder: string): Promise<PostgresUser> {
  const environment = (rootSeenAt?: string): NodeJS.ProcessEnv => ({
    PATH: `${process.env.PATH}:/usr/bin:/bin`,
    LC_ALL: 'C',
    TZ: 'GMT',
    ...(root && { LD_LIBRARY_PATH: libraryPath(root, rootSeenAt) }),
  });
  if (!isRoot()) {
    return {
      folder,
      invoke: (tool, args) => ({ command: join(dirname(path), tool), args, env: environment() }),
      give: () => Promise.resolve(),
    };
  }

  const account = await run('getent', ['passwd', 'postgres']).catch(() => run('getent', ['passwd', 'nobody']));
  const [, , uid, gid] = account.split(':');
  const bin = root ? join('/run/programs', relative(root, dirname(path))) : dirname(path);
  const bindFolders = ['--mount', 'sh', '-c', BIND_FOLDERS, 'sh', folder, root ?? dirname(path)];
  // Changing user clears the signal that the supervisor asked the kernel to send on its death.
  const changeUser = ['setpriv', `--reuid=${uid}`, `--regid=${gid}`, '--clear-groups', '--pdeathsig=SIGINT', '--'];
  return {
    folder: '/run/postgres',
    invoke: (tool, args) => ({
      command: 'unshare',
      args: [...bindFolders, ...changeUser, join(bin, tool), ...args],
      env: environment('/run/programs'),
    }),
    async give(owned) {
      if (String(statSync(owned).uid) !== uid) await run('chown', ['-R', `${uid}:${gid}`, owned]);
    },
  };
}
