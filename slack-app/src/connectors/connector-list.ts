import { ListConnectorAccess, ListConnectors, ListProjects, ListWorkspaces, ReadProjectConfig } from '#contracts';
import type { Context } from '#eventing';
import { checklistCard, connectorRow, listFooter, NO_CONNECTORS, privateChecklistCard } from '../cards/connectors.js';
import type { TypedCommand } from '../commands/typed-command.js';
import type { HomeList } from '../home/list.js';
import { checklistOf, type Entry } from './checklist.js';

export async function readChecklist(personId: string, { send }: Context): Promise<Entry[]> {
  const [workspaces, theirs] = await Promise.all([
    send(new ListWorkspaces({ personId })),
    send(new ListProjects({ personId })),
  ]);
  const [defined, projects] = await Promise.all([
    Promise.all(workspaces.map(({ id }) => send(new ListConnectors({ workspaceId: id })))),
    Promise.all(
      theirs.map(async (project) => {
        const { config } = await send(new ReadProjectConfig({ projectId: project.id }));
        return { ...project, declared: config.connectors };
      }),
    ),
  ]);
  const connectors = defined.flat();
  const refs = connectors.map(({ id, workspaceId }) => ({ workspaceId, connectorId: id }));
  const access = refs.length ? await send(new ListConnectorAccess({ personId, connectors: refs })) : [];
  return checklistOf(personId, { workspaces, projects, connectors, access });
}

export const connectorList: HomeList = {
  id: 'connectors',
  title: 'Connectors',
  empty: NO_CONNECTORS,
  footer: listFooter(),
  rows: async (user, context) => (await readChecklist(user, context)).map((entry) => () => connectorRow(entry)),
};

export const connectorsCommand: TypedCommand = {
  word: 'connectors',
  help: 'Shows which connectors your projects need, and lets you connect them.',
  run: async ({ message: { author, direct } }, context) =>
    direct ? checklistCard(await readChecklist(author, context)) : privateChecklistCard(),
};
