import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot, Settings } from '#platform';
import { findProgram } from '../../../services/cli/src/programs/program.js';
import { findNats } from '../../../services/cli/src/programs/server-programs.js';
import { engine } from '../../support/engine.js';
import { build, file, makePostgresImage } from '../stacks/base-images.js';

export const { cache } = new Settings({ ADJUTANT_CACHE: process.env.ADJUTANT_CACHE });

/** Debian 12 has only Compose 1. These builds of Debian 13 need no library that it lacks. */
export const findCompose = () =>
  findProgram(
    {
      name: 'docker-compose',
      title: 'Docker Compose 2 and Caddy',
      installed: () => [],
      unpacked: (root) => [join(root, 'usr/bin/docker-compose')],
      fits: (version) => version.startsWith('Docker Compose version 2'),
      async unpack(apt, root) {
        await apt.update('trixie');
        await apt.download(['docker-compose', 'caddy', 'busybox-static']);
        await apt.unpackInto(root);
      },
      advice: 'The Docker tests need Debian and its mirror.',
    },
    cache,
  );

const program = (name: string, path: string) => ({ ...file(`bin/${name}`, ''), content: readFileSync(path) });

/** A build has no network here, so its image already holds this checkout's packages, less the tools for tests. */
async function makeBuildImage(repo: string) {
  const root = packageRoot();
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  const needed = Object.keys(packages)
    .filter((path) => path.lastIndexOf('node_modules/') === 0 && existsSync(join(root, path)))
    .filter((path) => !packages[path].dev || /^node_modules\/(typescript$|@types\/|undici-types$)/.test(path));
  const flags = ['--create', '--hard-dereference', '--transform=s,^,src/,S', '--directory', root];
  const container = await engine.docker.createContainer({ Image: engine.base, Cmd: ['true'] });
  try {
    const archive = spawn('tar', [...flags, 'node_modules/.package-lock.json', ...needed]).stdout;
    await container.putArchive(archive, { path: '/' });
    await container.commit({ repo });
  } finally {
    await container.remove();
  }
}

/** Stand-ins for the images that docker/compose.yaml names, under this mirror's name, with the same commands and paths. */
export async function makeImages(mirror: string) {
  async function makeServers() {
    const [{ root }, nats] = await Promise.all([findCompose(), findNats(cache)]);
    // Alpine's wget, which the health checks call, is BusyBox's.
    const wget = program('wget', join(root, 'usr/bin/busybox'));
    const copy = 'COPY bin /usr/local/bin';
    const caddy = `${copy}
ENV XDG_CONFIG_HOME=/config XDG_DATA_HOME=/data
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile", "--adapter", "caddyfile"]`;
    await build('nats:2.10-alpine', copy, [wget, program('nats-server', nats.path)], mirror);
    await build('caddy:2-alpine', caddy, [wget, program('caddy', join(root, 'usr/bin/caddy'))], mirror);
  }
  await engine.docker.getImage(engine.base).tag({ repo: `${mirror}/library/node`, tag: '22-bookworm-slim' });
  await Promise.all([makeServers(), makePostgresImage(mirror), makeBuildImage(`${mirror}/build`)]);
}

export async function removeImages(mirror: string) {
  const names = (await engine.docker.listImages()).flatMap(({ RepoTags }) => RepoTags ?? []);
  // The layers below may be in another test's build.
  for (const name of names.filter((tag) => tag.startsWith(`${mirror}/`))) {
    await engine.docker.getImage(name).remove({ noprune: true });
  }
}
