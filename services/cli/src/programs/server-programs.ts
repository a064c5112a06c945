import { join } from 'node:path';
import { asRoot } from '#platform';
import { debianRelease } from './apt.js';
import { entriesOf, findProgram, onPath, type Program } from './program.js';
import { isAtLeast, versionIn } from './versions.js';

// Before this version a crash of the process could destroy a stream.
const OLDEST_NATS = [2, 10, 23];
const OLDEST_POSTGRES = 14;

export function findNats(cache: string): Promise<Program> {
  const releaseIsTooOld = (debianRelease()?.version ?? Infinity) < 13;
  const install = releaseIsTooOld
    ? `Add Debian's trixie suite to apt and run \`${asRoot('apt-get install nats-server/trixie')}\``
    : `Run \`${asRoot('apt-get install nats-server')}\``;
  return findProgram(
    {
      name: 'nats-server',
      title: `nats-server ${OLDEST_NATS.join('.')} or later`,
      installed: () => onPath('nats-server'),
      unpacked: (root) => ['usr/sbin', 'usr/bin'].map((folder) => join(root, folder, 'nats-server')),
      fits: (version) => isAtLeast(versionIn(version), OLDEST_NATS),
      async unpack(apt, root) {
        await apt.update(releaseIsTooOld ? 'trixie' : undefined);
        // Without dependencies: it needs only a C library, and another release's would not run here.
        await apt.download(['nats-server']);
        await apt.unpackInto(root);
      },
      advice: `${install}, or set NATS_URL.`,
    },
    cache,
  );
}

/** Finds `postgres`, beside which `initdb` lies. Existing data opens only with the major version that made it. */
export function findPostgres(cache: string, major?: number): Promise<Program> {
  const under = (root: string): string[] => {
    const versions = join(root, 'usr/lib/postgresql');
    const newestFirst = entriesOf(versions).sort((a, b) => Number(b) - Number(a));
    return newestFirst.map((version) => join(versions, version, 'bin/postgres'));
  };
  const wanted = major ? `postgresql-${major}` : 'postgresql';
  return findProgram(
    {
      name: 'postgresql',
      title: `PostgreSQL ${major ?? `${OLDEST_POSTGRES} or later`}`,
      installed: () => [...under('/'), ...onPath('postgres')],
      unpacked: under,
      fits: (version) => (major ? versionIn(version)[0] === major : isAtLeast(versionIn(version), [OLDEST_POSTGRES])),
      async unpack(apt, root) {
        await apt.update();
        const server = major ? [wanted] : await apt.dependenciesOf(wanted);
        await apt.downloadWithMissingDependencies(server);
        await apt.unpackInto(root);
      },
      advice: `Run \`${asRoot(`apt-get install ${wanted}`)}\`, or set DATABASE_URL.`,
    },
    cache,
  );
}
