import { AddConnector, AddPreset, CatalogEvent, DeleteConnector, EditConnector, ListWorkspaces } from '#contracts';
import { RecordConnectorChange, RecordConnectorRemoval, RecordConnectors, Refusal } from '#contracts';
import { idFrom, unknownConnector, unknownWorkspace, type Connector } from '#contracts';
import { handler, type Context } from '#eventing';
import { Settings } from '#platform';
import { catalog, connectorIdOf } from './catalog.js';
import { connectorsOf } from './catalog.queries.js';
import { serversOf } from './presets.js';

type Asking = { workspaceId: string; by: string };
type Wanted = Omit<RecordConnectors['data']['connectors'][number], 'id' | 'workspaceId'>;

async function requireOwner({ workspaceId, by }: Asking, { send }: Context): Promise<void> {
  const workspace = (await send(new ListWorkspaces({ personId: by }))).find(({ id }) => id === workspaceId);
  if (!workspace) throw unknownWorkspace();
  if (workspace.owner !== by) throw new Refusal('not-the-owner', "Only a workspace's owner can change its connectors.");
}

async function add(
  { workspaceId, by, requestId }: Asking & { requestId: string },
  wanted: Wanted[],
  { store }: Context,
): Promise<Connector[]> {
  const connectors = wanted.map((one) => ({
    ...one,
    workspaceId,
    id: connectorIdOf(workspaceId, requestId, one.name),
  }));
  const commandId = idFrom(...connectors.map(({ id }) => id));
  const { events } = await store.run(catalog, new RecordConnectors(workspaceId, { connectors, by }, commandId));
  return events
    .map((event) => CatalogEvent.parse(event))
    .flatMap(({ type, data }) => (type === 'catalog.connector-added' ? [data.connector] : []));
}

export const catalogActions = [
  handler(AddConnector, async ({ data }, context) => {
    await requireOwner(data, context);
    const [connector] = await add(data, [{ ...data.settings, name: data.name }], context);
    if (!connector) throw unknownConnector();
    return connector;
  }),

  handler(AddPreset, async ({ data }, context) => {
    await requireOwner(data, context);
    const { preset, clientId } = data;
    const servers = serversOf(preset, context.get(Settings).githubMcpUrl);
    return add(
      data,
      servers.map((server) => ({ ...server, preset, clientId, approvalWaived: false })),
      context,
    );
  }),

  handler(EditConnector, async ({ data }, context) => {
    await requireOwner(data, context);
    await context.store.run(catalog, new RecordConnectorChange(data.workspaceId, data));
    const connector = (await connectorsOf(data.workspaceId, context)).find(({ id }) => id === data.connectorId);
    if (!connector) throw unknownConnector();
    return connector;
  }),

  handler(DeleteConnector, async ({ data }, context) => {
    await requireOwner(data, context);
    await context.store.run(
      catalog,
      new RecordConnectorRemoval(data.workspaceId, data, `remove-${idFrom(data.connectorId)}`),
    );
    return {};
  }),
];
