import {
  DisconnectConnector,
  FindConnector,
  ListConnectorAccess,
  ListWorkspaces,
  Refusal,
  SetConnectorToken,
  SetOAuthClientSecret,
} from '#contracts';
import { handler } from '#eventing';
import { Authorities } from '../oauth/authorities.js';
import { parseToken } from './credential.js';
import { Credentials } from './credentials.js';
import { asMember, type Membership } from './membership.js';

function requireOwner({ workspace }: Membership, by: string, what: string): void {
  if (by !== workspace.owner) throw new Refusal('not-the-owner', `Only the workspace's owner can ${what}.`);
}

const listAccess = handler(ListConnectorAccess, async ({ data: { personId, connectors } }, { send, get }) => {
  if (!connectors.length) return [];
  const theirs = new Set((await send(new ListWorkspaces({ personId }))).map(({ id }) => id));
  const found = await Promise.all(
    connectors.filter(({ workspaceId }) => theirs.has(workspaceId)).map((ref) => send(new FindConnector(ref))),
  );
  return Promise.all(found.flatMap((connector) => (connector ? get(Credentials).accessOf(connector, personId) : [])));
});

const setToken = handler(SetConnectorToken, async ({ data }, context) => {
  const membership = await asMember(data, context);
  const { connector } = membership;
  if (connector.auth === 'workspace') requireOwner(membership, data.by, 'set its secret');
  else if (connector.auth !== 'token') throw new Refusal('takes-no-token', `${connector.title} takes no token.`);
  await context.get(Credentials).connect(connector, data.by, { token: parseToken(data.token) });
  return {};
});

const setClientSecret = handler(SetOAuthClientSecret, async ({ data }, context) => {
  const membership = await asMember(data, context);
  const { connector } = membership;
  requireOwner(membership, data.by, "set an OAuth client's secret");
  const secret = data.secret.trim() && parseToken(data.secret);
  if (secret && !(connector.auth === 'oauth' && connector.clientId)) {
    throw new Refusal('no-client', `${connector.title} has no OAuth client id for that secret to go with.`);
  }
  await context.get(Credentials).setClientSecret(connector, data.by, secret);
  return {};
});

const disconnect = handler(DisconnectConnector, async ({ data }, context) => {
  const membership = await asMember(data, context);
  if (membership.connector.auth === 'workspace') requireOwner(membership, data.by, 'remove its secret');
  await context.get(Authorities).revoke(await context.get(Credentials).drop(membership.connector, data.by));
  return {};
});

export const credentialHandlers = [listAccess, setToken, setClientSecret, disconnect];
