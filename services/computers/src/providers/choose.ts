import type { Settings } from '#platform';
import type { DockerProvider } from './docker/docker-provider.js';
import { Providers } from './providers.js';

export function chooseProvider(settings: Settings, docker?: DockerProvider): Providers {
  return new Providers(settings, docker);
}

async function forAll(ids: string[], work: (id: string) => Promise<void>): Promise<void> {
  const failed = (await Promise.allSettled(ids.map(work))).find(({ status }) => status === 'rejected');
  if (failed?.status === 'rejected') throw failed.reason;
}

/** Needs no NATS. The next start finds the computers stopped, and records that. Pods run on, for the other copies. */
export async function stopAllComputers(settings: Settings): Promise<void> {
  const providers = new Providers(settings);
  await forAll(await providers.runningHere(), (id) => providers.stop(id));
}

/** For a home that is about to be deleted: ends its computers, and removes what they have outside it. */
export async function abandonComputers(settings: Settings): Promise<void> {
  const { docker, pods } = new Providers(settings);
  // A cluster that cannot be asked was given nothing either.
  if (pods) await forAll(await pods.all().catch(() => []), (id) => pods.remove(id));
  await forAll(docker.all(), (id) => docker.remove(id)).finally(() => stopAllComputers(settings));
}
