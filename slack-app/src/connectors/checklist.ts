import { declaredNames, type AccessState, type Connector, type ConnectorAccess, type WorkspaceView } from '#contracts';

/** A connector of one of a member's workspaces, or a name that a project declares and its workspace lacks. */
export type Entry = {
  name: string;
  workspaceId: string;
  /** Given only to someone who is in several. */
  workspace?: string;
  owner: string;
  isOwner: boolean;
  /** The names of the projects that declare it. */
  neededBy: string[];
} & ({ state: 'not-defined' } | { state: AccessState; stored: boolean; connector: Connector });

export interface Holdings {
  workspaces: WorkspaceView[];
  projects: { name: string; workspaceId: string; declared: string[] }[];
  connectors: Connector[];
  access: ConnectorAccess[];
}

export const isMissing = ({ state, neededBy }: Entry): boolean => state !== 'ready' && neededBy.length > 0;

const rankOf = (entry: Entry): number => (isMissing(entry) ? 0 : entry.state === 'ready' ? 2 : 1);

/** What the member's projects still lack comes first, and what is ready last. */
export function checklistOf(user: string, { workspaces, projects, connectors, access }: Holdings): Entry[] {
  const entries = workspaces.flatMap(({ id: workspaceId, name: workspace, owner }) => {
    const defined = connectors.filter((one) => one.workspaceId === workspaceId);
    const needs = projects
      .filter((one) => one.workspaceId === workspaceId)
      .map(({ name, declared }) => ({ name, declared: declaredNames(declared, defined) }));
    const names = new Set([...defined.map(({ name }) => name), ...needs.flatMap(({ declared }) => declared)]);
    return [...names].sort().flatMap((name): Entry[] => {
      const neededBy = needs.filter(({ declared }) => declared.includes(name)).map((project) => project.name);
      const entry = {
        name,
        workspaceId,
        owner,
        isOwner: owner === user,
        neededBy,
        ...(workspaces.length > 1 && { workspace }),
      };
      const connector = defined.find((one) => one.name === name);
      if (!connector) return [{ ...entry, state: 'not-defined' }];
      const held = access.find(({ connectorId }) => connectorId === connector.id);
      return held ? [{ ...entry, connector, state: held.state, stored: held.stored }] : [];
    });
  });
  return entries.sort((one, other) => rankOf(one) - rankOf(other));
}
