import { FindConnector, FindProject, isPrivate, ListConnectors, ListUsableConnectors } from '#contracts';
import { ListWorkspaces, ReadProjectConfig, unknownConnector, type Connector, type UsableConnectors } from '#contracts';
import { handler, type Context } from '#eventing';
import { catalog, workspaceIdOf } from './catalog.js';
import { NONE, usableByBot, usableByProject, withheldFromGitHub } from './usable.js';

export const connectorsOf = async (workspaceId: string, { store }: Context): Promise<Connector[]> =>
  (await store.load(catalog, workspaceId)) ?? [];

const workspacesOf = async (personId: string, { send }: Context): Promise<string[]> =>
  (await send(new ListWorkspaces({ personId }))).map(({ id }) => id);

async function ofProject(
  { projectId, personId, onGitHub = false }: { projectId: string; personId: string; onGitHub?: boolean },
  context: Context,
): Promise<UsableConnectors> {
  const [project, theirs] = await Promise.all([
    context.send(new FindProject({ id: projectId })),
    workspacesOf(personId, context),
  ]);
  if (!project || !theirs.includes(project.workspaceId)) return NONE;
  const { config } = await context.send(new ReadProjectConfig({ projectId }));
  return usableByProject(config.connectors, await connectorsOf(project.workspaceId, context), onGitHub);
}

const listUsable = handler(ListUsableConnectors, async ({ data }, context) => {
  if (!('turn' in data)) return ofProject(data, context);
  const { agent, requester: personId, github } = data.turn;
  if (agent.kind !== 'bot') {
    const usable = await ofProject({ projectId: agent.projectId, personId, onGitHub: !!github }, context);
    return github && agent.kind === 'coordinator' ? withheldFromGitHub(usable) : usable;
  }
  if (github || !isPrivate(data.turn)) return NONE;
  const theirs = await workspacesOf(personId, context);
  return usableByBot((await Promise.all(theirs.map((id) => connectorsOf(id, context)))).flat());
});

const find = handler(FindConnector, async ({ data }, context) => {
  const { connectorId, by, workspaceId = workspaceIdOf(connectorId) } = data;
  if (!workspaceId) return undefined;
  if (by && !(await workspacesOf(by, context)).includes(workspaceId)) throw unknownConnector();
  return (await connectorsOf(workspaceId, context)).find(({ id }) => id === connectorId);
});

const list = handler(ListConnectors, ({ data }, context) => connectorsOf(data.workspaceId, context));

export const catalogQueries = [find, list, listUsable];
