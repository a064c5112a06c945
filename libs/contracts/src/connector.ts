import { z } from 'zod';
import { Id, idFrom, Title } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { Refusal } from './refusal.js';
import { Turn } from './turn.js';

/** `workspace` is one secret that every member's calls use. `token` and `oauth` are each member's own. */
export const ConnectorAuth = z.enum(['none', 'workspace', 'token', 'oauth']);
export type ConnectorAuth = z.infer<typeof ConnectorAuth>;

export const isPersonalAuth = (auth: ConnectorAuth): boolean => auth === 'token' || auth === 'oauth';

export const ConnectorPreset = z.enum(['github', 'github-actions', 'jira', 'linear', 'notion', 'google-workspace']);
export type ConnectorPreset = z.infer<typeof ConnectorPreset>;

/** What an owner can change. */
export const ConnectorSettings = z.object({
  title: Title,
  url: z.string(),
  auth: ConnectorAuth,
  /** The header that carries a secret or a token, as it is. Without one: `Authorization: Bearer …`. */
  header: z.string().optional(),
  /** The team's own OAuth client, for a server that registers none. Its secret is kept with the credentials. */
  clientId: z.string().optional(),
  /** Asked for at sign-in, in place of those that the server advertises. */
  scopes: z.array(z.string()).optional(),
  /** Without it, every tool is allowed. */
  allowedTools: z.array(z.string()).optional(),
  /** Its tools that write run without a card. */
  approvalWaived: z.boolean().default(false),
});
export type ConnectorSettings = z.infer<typeof ConnectorSettings>;

export const Connector = ConnectorSettings.extend({
  /** Never used again, even by a connector of the same name. */
  id: Id,
  workspaceId: Id,
  /** What a project's config calls it. It never changes. */
  name: z.string(),
  preset: ConnectorPreset.optional(),
  /**
   * Credentials are filed under this, not under `id`. It is new whenever the address, the kind of auth, the header or
   * the OAuth client changes, so no credential goes where it was not given for, however late it is cleared.
   */
  credentialsId: Id,
});
export type Connector = z.infer<typeof Connector>;

export const connectorDigest = (settings: ConnectorSettings): string =>
  idFrom(JSON.stringify(ConnectorSettings.parse(settings)));

export const allowsTool = ({ allowedTools }: Pick<Connector, 'allowedTools'>, tool: string): boolean =>
  allowedTools?.includes(tool) ?? true;

/** The names that a project's list stands for. A preset's name, if no connector has it, means all that it added. */
export function declaredNames(declared: string[], defined: Pick<Connector, 'name' | 'preset'>[]): string[] {
  const names = declared.flatMap((written) => {
    const name = written.toLowerCase();
    const added = defined.filter(({ preset }) => preset === name);
    return added.length && !defined.some((one) => one.name === name) ? added.map((one) => one.name) : [name];
  });
  return [...new Set(names)];
}

export const ConnectorRef = z.object({ workspaceId: Id, connectorId: Id });
export type ConnectorRef = z.infer<typeof ConnectorRef>;

export const unknownConnector = (): Refusal => new Refusal('unknown-connector', 'That connector no longer exists.');

/** The code of a refusal that is about one field, so that a form can show it there. */
export const wrongField = (field: keyof ConnectorSettings | 'name'): string => `wrong-${field}`;

const removal = z.object({ connectorId: Id, by: Id });
/** `basedOn` is the `connectorDigest` of what the owner saw. */
const change = removal.extend({ settings: ConnectorSettings, basedOn: z.string() });

// The stream's id is the workspace's. These do not check who asks: people use the actions below.
export class RecordConnectors extends command(
  'catalog.add',
  z.object({ connectors: z.array(Connector.omit({ credentialsId: true })), by: Id }),
) {}
export class RecordConnectorChange extends command('catalog.change', change) {}
export class RecordConnectorRemoval extends command('catalog.remove', removal) {}

const defined = z.object({ connector: Connector, by: Id });
export const CatalogEvent = z.discriminatedUnion('type', [
  event('catalog.connector-added', defined),
  event('catalog.connector-changed', defined),
  event('catalog.connector-removed', defined),
  /** Comes with a removal, and with a change of `credentialsId`. All that is filed under this one has to go. */
  event('catalog.credentials-voided', z.object({ connectorId: Id, credentialsId: Id })),
]);
export type CatalogEvent = z.infer<typeof CatalogEvent>;

/** Only for the workspace's owner. The same `requestId` adds nothing twice. */
const adding = z.object({ workspaceId: Id, by: Id, requestId: Id });

export class AddConnector extends action(
  'connector.add',
  adding.extend({ name: z.string(), settings: ConnectorSettings }),
  Connector,
) {}
/** Adds those of the preset's servers that the workspace lacks. Google Workspace has several, and needs a `clientId`. */
export class AddPreset extends action(
  'connector.add-preset',
  adding.extend({ preset: ConnectorPreset, clientId: z.string().optional() }),
  z.array(Connector),
) {}
export class EditConnector extends action('connector.edit', change.extend({ workspaceId: Id }), Connector) {}
export class DeleteConnector extends action('connector.delete', removal.extend({ workspaceId: Id }), Nothing) {}

/** With `by`, it is refused unless that person is a member. */
export class FindConnector extends query(
  'connector.find',
  ConnectorRef.partial({ workspaceId: true }).extend({ by: Id.optional() }),
  Connector.optional(),
) {}
/** By name. It checks nobody's membership. */
export class ListConnectors extends query('connector.list', z.object({ workspaceId: Id }), z.array(Connector)) {}

export const UsableConnectors = z.object({
  /** `alias` is the name, made unique where two of a person's workspaces share one. */
  connectors: z.array(Connector.extend({ alias: z.string() })),
  /** What the project declares and cannot have: its workspace has none of that name, or the answer goes to GitHub. */
  withheld: z.array(
    z.object({ name: z.string(), why: z.enum(['not-defined', 'personal-on-github', 'answers-on-github']) }),
  ),
});
export type UsableConnectors = z.infer<typeof UsableConnectors>;
export type UsableConnector = UsableConnectors['connectors'][number];

/**
 * What a turn may use as its requester, or a member for a project, as of this moment. Whether they have connected each
 * is not looked at. Someone who is no longer a member gets none. It calls no server.
 */
export class ListUsableConnectors extends query(
  'connector.usable',
  z.union([z.object({ turn: Turn }), z.object({ projectId: Id, personId: Id })]),
  UsableConnectors,
) {}
