import type { StreamInfo } from 'nats';
import { logger, messageOf } from '#platform';
import { lacksServers, type Connection } from './connection.js';
import { streamNames } from './stored/scan.js';

const log = logger('nats');

async function allStreams(connection: Connection): Promise<StreamInfo[]> {
  return Promise.all((await streamNames(connection)).map((name) => connection.manager.streams.info(name)));
}

/** Never lowers. A stream's consumers follow it by themselves. A server that is down must not prevent a start. */
export async function raiseReplicas(connection: Connection): Promise<void> {
  const { manager, replicas } = connection;
  for (const { config } of await allStreams(connection)) {
    if (config.num_replicas >= replicas) continue;
    await manager.streams.update(config.name, { num_replicas: replicas }).catch((error: unknown) => {
      log.warn(`The stream ${config.name} has ${config.num_replicas} of ${replicas} replicas: ${messageOf(error)}`);
    });
  }
}

/** A bucket is made at its first use, which may come while a server is down. The next start raises it. */
export async function withReplicas<T>({ replicas }: Connection, make: (replicas: number) => Promise<T>): Promise<T> {
  for (let count = replicas; ; count--) {
    try {
      return await make(count);
    } catch (error) {
      if (!lacksServers(error) || count - 1 <= replicas / 2) throw error;
    }
  }
}

/** The streams that have fewer replicas in step with their leader than they should. */
export async function shortOfReplicas(connection: Connection): Promise<string[]> {
  const inStep = ({ cluster }: StreamInfo): number =>
    1 + (cluster?.replicas?.filter(({ current, offline }) => current && !offline).length ?? 0);
  return (await allStreams(connection))
    .filter((stream) => inStep(stream) < connection.replicas)
    .map(({ config }) => config.name);
}
