import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endingWithUs, packageRoot } from '#platform';
import { findNats } from '../../../services/cli/src/programs/server-programs.js';
import { freePort } from '../../../services/cli/src/system/ports.js';
import { engine } from '../../support/engine.js';
import type { Outcome } from '../../support/instance.js';
import type { TestPlayground } from '../../support/playground.js';
import { converseWith } from '../../support/setup.js';
import { findPostgresForImage } from '../stacks/base-images.js';
import { cache, findCompose, makeImages, removeImages } from './images.js';
import { relay } from './relay.js';

const SHIPPED = ['compose.yaml', 'Caddyfile', 'nats.conf'];

const random = (bytes: number) => randomBytes(bytes).toString('hex');

/** Only what makes up for an engine with no network: packages for the build and for doctor, and a way to the playground. */
async function overrideFor(mirror: string, bridge: string, playgroundPort: string) {
  const reachPlayground = `node /bridge/relay.mjs ${playgroundPort} /bridge/playground.sock`;
  const adjutant = {
    build: { context: packageRoot(), args: { BUILD_IMAGE: `${mirror}/build` } },
    entrypoint: ['bash', '-c', `read -r _ < <(${reachPlayground}); exec adjutant "$$@"`, 'adjutant'],
    volumes: [
      `${bridge}:/bridge:ro`,
      `${(await findNats(cache)).path}:/usr/local/bin/nats-server:ro`,
      `${await findPostgresForImage()}:/var/cache/adjutant/postgresql:ro`,
    ],
  };
  return { services: { adjutant } };
}

/** The shipped files in a folder of their own, with an `.env` as an operator would write it. */
export async function prepareDeployment(playground: TestPlayground) {
  const project = `team${random(4)}`;
  const mirror = `${project}.invalid`;
  const folder = mkdtempSync(join(tmpdir(), 'adjutant-compose-'));
  const bridge = join(folder, 'bridge');
  const [port, httpPort] = [await freePort(), await freePort()];
  const socket = engine.host.replace('unix://', '');
  const { slack, github } = playground.environment;
  const variables = {
    COMPOSE_PROJECT_NAME: project,
    ADJUTANT_DOMAIN: 'localhost',
    ADJUTANT_TLS: 'internal',
    ADJUTANT_HTTPS_PORT: port,
    ADJUTANT_HTTP_PORT: httpPort,
    // One that NATS would take for a number, were it not quoted.
    NATS_PASSWORD: `1e${random(24)}`,
    POSTGRES_PASSWORD: random(24),
    DOCKER_SOCKET: socket,
    DOCKER_GID: statSync(socket).gid,
    ADJUTANT_IMAGE_MIRROR: mirror,
    ADJUTANT_IMAGE: `${mirror}/adjutant`,
    ADJUTANT_COMPUTER_IMAGE: `${mirror}/computer`,
    ADJUTANT_SLACK_API_URL: slack.ADJUTANT_SLACK_API_URL,
    ADJUTANT_GITHUB_URL: github.ADJUTANT_GITHUB_URL,
    ADJUTANT_COPILOT_API_URL: github.ADJUTANT_COPILOT_API_URL,
  };
  const lines = Object.entries(variables).map((variable) => `${variable.join('=')}\n`);
  writeFileSync(join(folder, '.env'), lines.join(''));
  for (const name of SHIPPED) copyFileSync(join(packageRoot(), 'docker', name), join(folder, name));
  mkdirSync(bridge);
  copyFileSync(join(packageRoot(), 'test/docker/compose/relay.js'), join(bridge, 'relay.mjs'));
  for (const path of [bridge, join(bridge, 'relay.mjs')]) chmodSync(path, 0o755);
  const playgroundPort = new URL(playground.url).port;
  const [{ path: program }, override] = await Promise.all([findCompose(), overrideFor(mirror, bridge, playgroundPort)]);
  writeFileSync(join(folder, 'compose.override.yaml'), JSON.stringify(override));

  const env = { PATH: process.env.PATH, DOCKER_HOST: engine.host, DOCKER_CONFIG: folder, DOCKER_BUILDKIT: '0' };
  const attempt = (args: string[], more = {}) =>
    new Promise<Outcome>((resolve) => {
      const options = { cwd: folder, env: { ...env, ...more }, maxBuffer: 2 ** 26 };
      execFile('setpriv', endingWithUs(program, args), options, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
      ).stdin.end();
    });
  async function compose(...args: string[]) {
    const { code, stdout, stderr } = await attempt(args);
    if (code === 0) return stdout;
    const logs = await attempt(['logs', '--tail', '20']);
    throw new Error(`compose ${args.join(' ')} ended with ${code}:\n${stdout}${stderr}\n${logs.stdout}`);
  }

  const relays = [
    await relay(join(bridge, 'playground.sock'), playgroundPort),
    await relay(port, join(bridge, 'published.sock')),
  ];
  // On the engine's own network, so that it reaches only what is published.
  const visitor = await engine.docker.createContainer({
    Image: engine.base,
    Cmd: ['node', '/bridge/relay.mjs', '/bridge/published.sock', String(port)],
    HostConfig: { NetworkMode: 'host', Binds: [`${bridge}:/bridge`] },
  });
  await visitor.start();

  return {
    project,
    variables,
    url: `https://localhost:${port}`,
    attempt,
    compose,
    makeImages: () => makeImages(mirror),
    converse: (...args: string[]) => converseWith(spawn('setpriv', endingWithUs(program, args), { cwd: folder, env })),
    async remove() {
      for (const server of relays) server.close();
      await visitor.remove({ force: true });
      await compose('down', '--volumes', '--remove-orphans');
      await removeImages(mirror);
      rmSync(folder, { recursive: true });
    },
  };
}
