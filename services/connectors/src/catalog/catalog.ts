import { connectorDigest, idFrom, Refusal, unknownConnector, wrongField } from '#contracts';
import type { CatalogEvent, Connector } from '#contracts';
import type { RecordConnectorChange, RecordConnectorRemoval, RecordConnectors } from '#contracts';
import type { Decider } from '#eventing';
import { checkedName, checkedSettings } from './settings.js';

export const MOST_CONNECTORS = 50;

type Order = RecordConnectors | RecordConnectorChange | RecordConnectorRemoval;

/** A connector's id begins with its workspace's, so it can be found with no index. */
export const connectorIdOf = (workspaceId: string, ...cause: string[]): string => `${workspaceId}_${idFrom(...cause)}`;
export const workspaceIdOf = (connectorId: string): string | undefined => /^(.+)_[\da-f]+$/.exec(connectorId)?.[1];

const voided = ({ id: connectorId, credentialsId }: Connector): CatalogEvent => ({
  type: 'catalog.credentials-voided',
  data: { connectorId, credentialsId },
});

/** A host may serve many tenants, so the whole address counts. GitHub's `/readonly` is known to be the same server. */
const serverOf = ({ url, preset }: Connector): string =>
  preset === 'github' || preset === 'github-actions' ? url.replace(/\/(readonly)?$/, '') : url;

/** Whether credentials given under the one are of no use, or not safe, under the other. */
const voidsCredentials = (before: Connector, after: Connector): boolean =>
  serverOf(before) !== serverOf(after) ||
  (['auth', 'header', 'clientId'] as const).some((key) => before[key] !== after[key]);

function requireClient({ preset, auth, clientId }: Connector): void {
  if (preset !== 'google-workspace' || auth !== 'oauth' || clientId) return;
  throw new Refusal(wrongField('clientId'), "Google registers no client by itself. Give the id of your team's own.");
}

function add(held: Connector[], { connectors, by }: RecordConnectors['data']): CatalogEvent[] {
  const all = connectors.map((one): Connector => {
    const name = checkedName(one.name);
    return { ...one, ...checkedSettings(one), name, credentialsId: idFrom('credentials', one.id) };
  });
  const fresh = all.filter(({ name }) => !held.some((one) => one.name === name));
  if (!fresh.length) {
    const names = all.map(({ name }) => name).join(', ');
    throw new Refusal(wrongField('name'), `This workspace already has ${names}.`);
  }
  if (held.length + fresh.length > MOST_CONNECTORS) {
    throw new Refusal('too-many-connectors', `A workspace can have ${MOST_CONNECTORS} connectors. Delete one first.`);
  }
  fresh.forEach(requireClient);
  return fresh.map((connector) => ({ type: 'catalog.connector-added', data: { connector, by } }));
}

function change(before: Connector, { settings, basedOn, by }: RecordConnectorChange['data']): CatalogEvent[] {
  const after = { ...before, ...checkedSettings(settings) };
  if (connectorDigest(after) === connectorDigest(before)) return [];
  if (basedOn !== connectorDigest(before)) {
    throw new Refusal('connector-changed', 'This connector has changed since you opened it. Open it again.');
  }
  requireClient(after);
  if (!voidsCredentials(before, after)) return [{ type: 'catalog.connector-changed', data: { connector: after, by } }];
  const connector = { ...after, credentialsId: idFrom('credentials', before.credentialsId) };
  return [{ type: 'catalog.connector-changed', data: { connector, by } }, voided(before)];
}

/** One workspace's connectors. */
export const catalog: Decider<Connector[], Order, CatalogEvent> = {
  name: 'catalog',

  decide(held = [], { type, data }) {
    if (type === 'catalog.add') return add(held, data);
    const connector = held.find(({ id }) => id === data.connectorId);
    if (type === 'catalog.remove') {
      if (!connector) return [];
      return [{ type: 'catalog.connector-removed', data: { connector, by: data.by } }, voided(connector)];
    }
    if (!connector) throw unknownConnector();
    return change(connector, data);
  },

  evolve(held = [], { type, data }) {
    if (type === 'catalog.credentials-voided') return held;
    const others = held.filter(({ id }) => id !== data.connector.id);
    if (type === 'catalog.connector-removed') return others;
    return [...others, data.connector].sort((one, other) => (one.name < other.name ? -1 : 1));
  },
};
