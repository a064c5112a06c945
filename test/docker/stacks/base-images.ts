import { join } from 'node:path';
import { Settings } from '#platform';
import { findProgram, libraryFolders } from '../../../services/cli/src/programs/program.js';
import { followOutput } from '../../../services/computers/src/providers/docker/image/output.js';
import { contextOf, filesIn } from '../../../services/computers/src/stacks/build-context.js';
import { engine } from '../../support/engine.js';

/** The images are named as this mirror's, so that they never replace real ones on the engine. Nothing is pulled. */
export const MIRROR = 'mirror.invalid';

/** What the official image's entry point does with its variables. */
const ENTRY_POINT = `#!/bin/sh -e
if [ "$1" = postgres ] && [ "$(id -u)" = 0 ]; then exec setpriv --reuid postgres --regid postgres --init-groups "$0" "$@"; fi
if [ "$1" = postgres ] && [ ! -s "$PGDATA/PG_VERSION" ]; then
  echo "$POSTGRES_PASSWORD" > /tmp/password
  initdb --no-sync --username "$POSTGRES_USER" --pwfile /tmp/password --auth-host scram-sha-256 --auth-local trust
  echo "create database $POSTGRES_DB" | postgres --single postgres
  echo 'host all all all scram-sha-256' >> "$PGDATA/pg_hba.conf"
  echo "listen_addresses = '*'" >> "$PGDATA/postgresql.conf"
fi
exec "$@"
`;

const POSTGRES = `COPY usr /usr
COPY entry-point /entry-point
RUN ldconfig && useradd --system postgres \\
  && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data /var/run/postgresql
ENV PATH=/usr/lib/postgresql/15/bin:/usr/bin:/bin PGDATA=/var/lib/postgresql/data
VOLUME /var/lib/postgresql/data
ENTRYPOINT ["/entry-point"]
CMD ["postgres"]`;

export const file = (name: string, text: string) => ({ header: { name, mode: 0o755 }, content: Buffer.from(text) });

export async function build(name: string, steps: string, files = [], mirror = MIRROR) {
  const context = contextOf([file('Dockerfile', `FROM ${engine.base}\n${steps}`)], files);
  await followOutput(await engine.docker.buildImage(context, { t: `${mirror}/library/${name}`, forcerm: true }));
}

/** The folder of PostgreSQL, with every library that a bare Debian lacks. */
export async function findPostgresForImage() {
  const recipe = {
    name: 'postgresql-image',
    title: "PostgreSQL 15 for a template's image",
    installed: () => [],
    unpacked: (root) => [join(root, 'usr/lib/postgresql/15/bin/postgres')],
    fits: (version) => version.includes(' 15.'),
    async unpack(apt, root) {
      await apt.update();
      const needed = await apt.closureOf(['postgresql-15']);
      await apt.download(needed.filter((name) => !/llvm|libz3|perl|locales/.test(name)));
      await apt.unpackInto(root);
    },
    advice: 'The Docker tests need Debian 12 and its mirror.',
  };
  const { root } = await findProgram(recipe, new Settings({ ADJUTANT_CACHE: process.env.ADJUTANT_CACHE }).cache);
  return root;
}

async function postgresFiles() {
  const root = await findPostgresForImage();
  const libraries = libraryFolders(root).filter((folder) => folder.startsWith('usr/'));
  const folders = [...libraries, 'usr/lib/postgresql', 'usr/share/postgresql', 'usr/share/zoneinfo'];
  return (await Promise.all(folders.map((folder) => filesIn(root, folder)))).flat();
}

export async function makePostgresImage(mirror = MIRROR) {
  const files = [file('entry-point', ENTRY_POINT), ...(await postgresFiles())];
  await build('postgres:15-bookworm', `${POSTGRES}\nLABEL mirror=${mirror}`, files, mirror);
}

/** Makes the images that `node-postgres` names, from Debian's packages. Its Node gets packages from `registry`. */
export async function makeBaseImages(registry: string) {
  const node = `RUN useradd --create-home node\nENV NPM_CONFIG_REGISTRY=${registry} NPM_CONFIG_UPDATE_NOTIFIER=false`;
  await Promise.all([build('node:20-bookworm-slim', node), makePostgresImage()]);
}
