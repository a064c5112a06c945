import { idFrom, type HealthPart, type HealthSubject } from '#contracts';
import type { Context } from '#eventing';
import { ConnectionCatalogue } from '../connections/catalogue.js';
import type { Connection } from '../connections/definition.js';
import { usable, type Values } from '../connections/values.js';
import { ConnectionVault } from '../connections/vault.js';
import { unknown, type Finding } from './judge.js';
import { urlOf, type Prober } from './prober.js';
import { ServiceStore } from './service-store.js';
import type { Environment } from './services.js';

export interface Part extends Pick<HealthPart, 'id' | 'name' | 'address'> {
  url: string;
  check(prober: Prober): Promise<Finding>;
}

export type Subject = Omit<HealthSubject, 'parts'> & { parts: Part[] };

export function environmentPart(environment: Environment): Part {
  const { id, name, url, auth, header } = environment;
  return { id, name, url, address: { url, auth, header }, check: (prober) => prober.environment(environment) };
}

/** Without `values`, what was typed is no longer enough for the connection's folder. */
export const probeParts = (connection: Connection, values?: Values): Part[] =>
  (connection.check?.probes ?? []).map((probe, place) => ({
    id: idFrom('probe', connection.name, place),
    name: probe.name,
    url: values ? urlOf(probe.url, connection, values) : '',
    check: async (prober) =>
      values ? prober.probe(probe, connection, values) : unknown('It needs more now: connect it again under Tools'),
  }));

export async function checkedConnections(personId: string, { get }: Context): Promise<Subject[]> {
  const saved = await get(ConnectionVault).saved(personId);
  return get(ConnectionCatalogue)
    .all.filter(({ name, check }) => check && saved.has(name))
    .map((connection) => ({
      id: `connection-${connection.name}`,
      kind: 'connection',
      name: connection.title,
      icon: 'cloud',
      parts: probeParts(connection, usable(connection, saved.get(connection.name)?.values)),
    }));
}

export async function subjectsOf(personId: string, context: Context): Promise<Subject[]> {
  const services = (await context.get(ServiceStore).of(personId)).map(({ environments, ...service }): Subject => ({
    ...service,
    kind: 'service',
    parts: environments.map(environmentPart),
  }));
  return [...(await checkedConnections(personId, context)), ...services];
}
