import { discoverOAuthServerInfo, extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import { checkResourceAllowed } from '@modelcontextprotocol/sdk/shared/auth-utils.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { LATEST_PROTOCOL_VERSION } from '@modelcontextprotocol/sdk/types.js';
import type { Connector } from '#contracts';
import { Authority } from '../credentials/credential.js';

const HELLO = {
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: {
    protocolVersion: LATEST_PROTOCOL_VERSION,
    capabilities: {},
    clientInfo: { name: 'Adjutant', version: '1' },
  },
};

/** A server's 401 may say where its metadata is, and which scopes it wants. */
async function challengeOf(url: string, fetchFn: FetchLike): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const response = await fetchFn(url, { method: 'POST', headers, body: JSON.stringify(HELLO) });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/** A browser is sent to one of these, and secrets to the others. */
function requireSecure({ url, metadata }: Authority, connector: Connector): void {
  const schemes = ['https:', new URL(connector.url).protocol];
  const { authorization_endpoint, token_endpoint, registration_endpoint, revocation_endpoint } = metadata ?? {};
  const addresses = [url, authorization_endpoint, token_endpoint, registration_endpoint, revocation_endpoint];
  if (addresses.some((address) => address && !schemes.includes(new URL(address).protocol))) {
    throw new Error('Its sign-in server does not use https.');
  }
}

/** Finds who signs people in to a connector's server, and what to ask for. */
export async function discover(
  connector: Connector,
  fetchFn: FetchLike,
): Promise<{ authority: Authority; scope?: string }> {
  const { resourceMetadataUrl, scope: wanted } = await challengeOf(connector.url, fetchFn);
  const found = await discoverOAuthServerInfo(connector.url, { resourceMetadataUrl, fetchFn });
  const { resource, scopes_supported: offered } = found.resourceMetadata ?? {};
  // Or this server could collect tokens that are meant for another.
  if (resource && !checkResourceAllowed({ requestedResource: connector.url, configuredResource: resource })) {
    throw new Error(`It asks for a sign-in to another server, ${resource}.`);
  }
  const metadata = found.authorizationServerMetadata;
  const authority = Authority.parse({ url: found.authorizationServerUrl, metadata, resource });
  requireSecure(authority, connector);
  return { authority, scope: connector.scopes?.join(' ') || wanted || offered?.join(' ') || undefined };
}
