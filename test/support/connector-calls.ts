import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import {
  AddConnector,
  DeleteConnector,
  idFrom,
  ListConnectorCalls,
  SetConnectorToken,
  TestConnector,
} from '#contracts';
import type { Connector } from '#contracts';
import type { RunningServices } from '#eventing';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { useScripted } from './scripted.js';
import { runServices } from './services.js';

const workspaceId = idFrom('playground', 'workspace', 'acme');

/** A whole Adjutant to which each test adds connectors of its own, as the workspace's owner. */
export function useConnectors(env: Record<string, string> = {}) {
  let core: RunningServices;
  const added: { connectorId: string; server: { stop(): unknown } }[] = [];
  // Before the instance's own, which stops NATS.
  afterAll(() => core?.close());
  const rig = useScripted(env);
  beforeAll(async () => {
    const { home } = rig.instance;
    core = await runServices({ home, ...runningOn(home)!.servers } as never, {});
  });
  afterEach(async () => {
    for (const { connectorId, server } of added.splice(0)) {
      await core.send(new DeleteConnector({ workspaceId, connectorId, by: 'ada' }));
      await server.stop();
    }
  });

  return Object.assign(rig, {
    send: ((message) => core.send(message)) as RunningServices['send'],

    /** Its tools are listed at once, so that no brief finds a busy machine's server too slow. */
    async add<S extends { url: string; token?: string; stop(): unknown }>(
      name: string,
      server: S,
      settings: Partial<Connector> = {},
    ) {
      const { url, token } = server;
      const all = { title: `The ${name}`, url, auth: token ? 'token' : 'none', ...settings } as const;
      const by = { workspaceId, by: 'ada' };
      const connector = await core.send(new AddConnector({ ...by, requestId: randomUUID(), name, settings: all }));
      const ref = { ...by, connectorId: connector.id };
      added.push({ connectorId: connector.id, server });
      if (token) await core.send(new SetConnectorToken({ ...ref, token }));
      await core.send(new TestConnector(ref));
      return Object.assign(server, { connector, ref });
    },

    /** Oldest first. */
    async logOf({ connector }: { connector: Connector }) {
      const { calls } = await core.send(new ListConnectorCalls({ workspaceId, by: 'ada', limit: 100 }));
      return calls.filter(({ connectorId }) => connectorId === connector.id).reverse();
    },
  });
}
