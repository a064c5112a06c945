import type { Type } from '@nestjs/common';
import type { ServiceName } from '#platform';

// Loaded on demand, so that a process pays only for the services it runs.
const LOADERS: Record<ServiceName, () => Promise<Type>> = {
  identity: async () => (await import('../../../identity/src/index.js')).IdentityModule,
  agents: async () => (await import('../../../agents/src/index.js')).AgentsModule,
  ledger: async () => (await import('../../../ledger/src/index.js')).LedgerModule,
  approvals: async () => (await import('../../../approvals/src/index.js')).ApprovalsModule,
  computers: async () => (await import('../../../computers/src/index.js')).ComputersModule,
  connectors: async () => (await import('../../../connectors/src/index.js')).ConnectorsModule,
  gateway: async () => (await import('../../../gateway/src/index.js')).GatewayModule,
  github: async () => (await import('../../../github/src/index.js')).GitHubModule,
  'slack-app': async () => (await import('../../../../slack-app/src/index.js')).SlackAppModule,
  web: async () => (await import('../../../web/src/index.js')).WebModule,
};

export async function loadModules(names: readonly ServiceName[]): Promise<Record<string, Type>> {
  const modules: Record<string, Type> = {};
  for (const name of names) modules[name] = await LOADERS[name]();
  return modules;
}
