import type { Settings } from '#platform';
import { forcedProvider } from './choice.js';
import type { DockerProvider } from './docker/docker-provider.js';
import { Providers } from './providers.js';

export function chooseProvider(settings: Settings, docker?: DockerProvider): Providers {
  forcedProvider(settings);
  return new Providers(settings, docker);
}

async function forAll(ids: string[], work: (id: string) => Promise<void>): Promise<void> {
  const failed = (await Promise.allSettled(ids.map(work))).find(({ status }) => status === 'rejected');
  if (failed?.status === 'rejected') throw failed.reason;
}

/** Needs no NATS. The next start finds the computers stopped, and records that. */
export async function stopAllComputers(settings: Settings): Promise<void> {
  const providers = new Providers(settings);
  await forAll(await providers.running(), (id) => providers.stop(id));
}

/** For a home that is about to be deleted: ends its computers, and removes what they have outside it. */
export async function abandonComputers(settings: Settings): Promise<void> {
  const { docker } = new Providers(settings);
  await forAll(docker.all(), (id) => docker.remove(id)).finally(() => stopAllComputers(settings));
}
