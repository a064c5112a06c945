import { z } from 'zod';
import { ConnectorRef } from './connector.js';
import { Id } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

export const MAX_CONNECTOR_TOKEN = 3000;

/** The path, under the public URL, that an owner gives a vendor as the redirect URI of the team's own OAuth client. */
export const OAUTH_CALLBACK_PATH = '/connectors/callback';

/**
 * `connect`: the member has to give a token or sign in. `reconnect`: the server no longer takes what they gave.
 * `owner`: the workspace's owner has to give the workspace's secret, or a new one.
 */
export const AccessState = z.enum(['ready', 'connect', 'reconnect', 'owner']);
export type AccessState = z.infer<typeof AccessState>;

export const ConnectorAccess = z.object({
  connectorId: Id,
  state: AccessState,
  /** Whether there is a credential for Disconnect to drop, working or not. */
  stored: z.boolean(),
  /** Whether the owner gave a secret for the team's own OAuth client. */
  hasClientSecret: z.boolean().optional(),
});
export type ConnectorAccess = z.infer<typeof ConnectorAccess>;

/** Dials nobody. It leaves out a connector that is gone, or that is not of one of the person's workspaces. */
export class ListConnectorAccess extends query(
  'credential.list',
  z.object({ personId: Id, connectors: z.array(ConnectorRef) }),
  z.array(ConnectorAccess),
) {}

const member = ConnectorRef.extend({ by: Id });

// None of these is a command, since nothing about a value may reach the log.
/** A member's own token, or from the owner the workspace's secret, whichever the connector takes. */
export class SetConnectorToken extends action('credential.set-token', member.extend({ token: z.string() }), Nothing) {}
/** Owner only: the secret of the connector's `clientId`. An empty one drops it. */
export class SetOAuthClientSecret extends action(
  'credential.set-client-secret',
  member.extend({ secret: z.string() }),
  Nothing,
) {}
/** Drops the member's own credential, or for the owner the workspace's secret. */
export class DisconnectConnector extends action('credential.disconnect', member, Nothing) {}

/** Asks the server for its tools as that member, past the cache. `problem` may quote the server, so show it as text. */
export class TestConnector extends action(
  'credential.test',
  member,
  z.discriminatedUnion('ok', [
    z.object({
      ok: z.literal(true),
      tools: z.array(z.object({ name: z.string(), readOnly: z.boolean(), writesRepo: z.boolean().optional() })),
    }),
    z.object({ ok: z.literal(false), problem: z.string() }),
  ]),
) {}

/**
 * A one-use link for that member's eyes only, for Connect and Reconnect alike. It dials nobody.
 * `local` says that only a browser on Adjutant's own machine can open it.
 */
export class IssueConnectorLink extends action(
  'credential.issue-link',
  member,
  z.object({ url: z.url(), seconds: z.number(), local: z.boolean() }),
) {}

/** Where a link leads. Its token is the fragment. */
export const CONNECTOR_LINK_PATH = '/connectors/sign-in';

/** `browser` is the hash of a cookie. `viewer` is whose that browser is, if Adjutant's pages know. */
const visit = z.object({ browser: z.string(), viewer: Id.optional() });
const opening = visit.extend({ token: z.string().max(200) });

/** What someone must see before they sign in: above all, whose agents will act as them. */
export const SignInOffer = z.object({
  title: z.string(),
  host: z.string(),
  workspace: z.string(),
  person: z.string(),
  login: z.string().optional(),
});
export type SignInOffer = z.infer<typeof SignInOffer>;

export class ReadConnectorLink extends query('credential.read-link', opening, SignInOffer) {}
/** Ties the link to this browser, and gives the address of the vendor's page. */
export class BeginConnectorSignIn extends action('credential.begin-sign-in', opening, z.object({ url: z.url() })) {}

const returned = z.string().max(4000).optional();
/** With what the vendor sent the browser back with. */
export class FinishConnectorSignIn extends action(
  'credential.finish-sign-in',
  visit.extend({ state: z.string().max(200), code: returned, iss: returned, error: returned }),
  z.object({ title: z.string() }),
) {}

/**
 * `personId` is absent for what the whole workspace shares. `rejected`: the server stopped taking it. `voided`: the
 * owner changed or deleted the connector.
 */
const change = z.object({
  workspaceId: Id,
  connectorId: Id,
  personId: Id.optional(),
  change: z.enum(['connected', 'disconnected', 'rejected', 'voided']),
});

/** Its stream is the connector's id. */
export class NoteCredentialChange extends command('credential.note', change) {}

export const CredentialEvent = z.discriminatedUnion('type', [event('credential.changed', change)]);
export type CredentialEvent = z.infer<typeof CredentialEvent>;
