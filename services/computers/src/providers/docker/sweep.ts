import { timer } from '#eventing';
import { logger, messageOf } from '#platform';
import { DockerProvider } from './docker-provider.js';

const log = logger('computers');

/** At start and every minute after, which is also how a removal that failed is tried again. */
export const sweepDockerObjects = timer('sweep-docker-objects', 60_000, (_now, { get }) =>
  get(DockerProvider)
    .sweep()
    .catch((error: unknown) => log.warn(`A leftover on the Docker engine stays for now: ${messageOf(error)}`)),
);
