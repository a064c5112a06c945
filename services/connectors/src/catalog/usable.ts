import { declaredNames, idFrom, isPersonalAuth, type Connector, type UsableConnectors } from '#contracts';

export const NONE: UsableConnectors = { connectors: [], withheld: [] };

/** A project has what it declares. Anyone may read an answer on GitHub, so nobody's own account is used for one. */
export function usableByProject(declared: string[], defined: Connector[], onGitHub: boolean): UsableConnectors {
  const usable: UsableConnectors = { connectors: [], withheld: [] };
  for (const name of declaredNames(declared, defined)) {
    const connector = defined.find((one) => one.name === name);
    if (!connector) usable.withheld.push({ name, why: 'not-defined' });
    else if (onGitHub && isPersonalAuth(connector.auth)) usable.withheld.push({ name, why: 'personal-on-github' });
    else usable.connectors.push({ ...connector, alias: name });
  }
  return usable;
}

/** What a coordinator writes on GitHub is posted with no card, and a stranger's comment may have steered it. */
export const withheldFromGitHub = ({ connectors, withheld }: UsableConnectors): UsableConnectors => ({
  connectors: [],
  withheld: [...connectors.map(({ name }) => ({ name, why: 'answers-on-github' as const })), ...withheld],
});

/** Where workspaces share a name, none keeps it plain, so a name never comes to mean another workspace's server. */
export function usableByBot(defined: Connector[]): UsableConnectors {
  const aliasOf = ({ id, name }: Connector): string =>
    defined.some((other) => other.name === name && other.id !== id) ? `${name}-${idFrom(id).slice(0, 6)}` : name;
  return { connectors: defined.map((connector) => ({ ...connector, alias: aliasOf(connector) })), withheld: [] };
}
