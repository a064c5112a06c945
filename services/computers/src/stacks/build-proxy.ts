import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { packageRoot } from '#platform';
import { lastWordsIn, socketOf } from '../providers/docker/container.js';
import { GUEST } from '../providers/sandbox/guest.js';
import { confined } from './containers.js';
import { labelsAt, nameAt, unlessGoing, type Site } from './site.js';

/** Templates may name it, for a program that reads no variable. */
const PORT = 3128;
const PROXY = `http://127.0.0.1:${PORT}`;
const OWN_HOSTS = 'localhost,127.0.0.1,::1';
const LOOK_MS = 100;

export interface BuildNetwork {
  networkmode: string;
  /** The engine keeps these out of an image and its cache. */
  variables: Record<string, string>;
}

/**
 * Lends a network whose only way out is the gateway's outbound proxy. It is not the computer's own, because an image
 * is kept for later jobs, and so no agent may have a hand in its build.
 */
export async function withBuildNetwork<T>(
  site: Site,
  { key, signal }: { key: string; signal: AbortSignal },
  work: (network: BuildNetwork) => Promise<T>,
): Promise<T> {
  const { Image, Config, HostConfig } = site.host;
  const script = await readFile(join(packageRoot(), 'docker', 'build-proxy.js'), 'utf8');
  const proxy = await site.docker.createContainer({
    name: nameAt(site, 'build.proxy'),
    Image,
    Labels: labelsAt(site),
    User: Config.User,
    Entrypoint: ['node', '--input-type=module', '--eval', script],
    Env: [`SOCKET=${socketOf(Config)}`, `KEY=${key}`, `PORT=${PORT}`],
    Healthcheck: { Test: ['NONE'] },
    HostConfig: {
      ...confined({ mem_limit: 2 ** 28, cpus: 1, pids_limit: 64 }),
      NetworkMode: 'none',
      Mounts: HostConfig.Mounts?.filter(({ Target }) => Target === GUEST.gateway),
    },
  });
  try {
    await proxy.start();
    for (;;) {
      const { State } = await proxy.inspect();
      const said = lastWordsIn(await proxy.logs({ stdout: true, stderr: true }));
      if (!State.Running) throw new Error(`the build's proxy did not start. ${said}`);
      if (said === 'Listening') break;
      await delay(LOOK_MS, undefined, { signal });
    }
    const variables = {
      ...{ http_proxy: PROXY, https_proxy: PROXY, no_proxy: OWN_HOSTS },
      ...{ HTTP_PROXY: PROXY, HTTPS_PROXY: PROXY, NO_PROXY: OWN_HOSTS },
    };
    return await work({ networkmode: `container:${proxy.id}`, variables });
  } finally {
    await proxy.remove({ force: true, v: true }).catch(unlessGoing);
  }
}
