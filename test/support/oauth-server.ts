import { randomUUID } from 'node:crypto';
import { InvalidGrantError, InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { metadataHandler } from '@modelcontextprotocol/sdk/server/auth/handlers/metadata.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import type { AuthorizationParams, OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import { createOAuthMetadata, mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import type { OAuthClientInformationFull } from '@modelcontextprotocol/sdk/shared/auth.js';
import express, { type RequestHandler } from 'express';
import { listen, type McpMock } from './mcp-mock.js';

interface Options {
  /** What its endpoints' paths begin with. Nothing answers at the usual ones. */
  prefix?: string;
  /** Whether clients can register themselves. */
  registers?: boolean;
}

/** An authorization server on the SDK's router. It consents at once, and each code and refresh token works once. */
export async function startOAuthServer({ prefix = '', registers = true }: Options = {}) {
  const codes = new Map<string, AuthorizationParams & { clientId: string }>();
  const state = {
    clients: new Map<string, OAuthClientInformationFull>(),
    accessTokens: new Set<string>(),
    refreshTokens: new Set<string>(),
    /** Every token ever given out. */
    issued: [] as string[],
    authorizations: [] as AuthorizationParams[],
    paths: [] as string[],
    refreshes: 0,
    /** The life that it claims for a token. One ends only when it leaves `accessTokens`. */
    expiresIn: 3600,
    /** Holds up a refresh, or fails it. */
    beforeRefresh: undefined as (() => Promise<unknown>) | undefined,
    /** Sees each request first. */
    intercept: undefined as RequestHandler | undefined,
  };
  const issue = () => {
    const [access, refresh] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    state.accessTokens.add(access);
    state.refreshTokens.add(refresh);
    state.issued.push(access, refresh);
    return { access_token: access, refresh_token: refresh, token_type: 'bearer', expires_in: state.expiresIn };
  };
  const grantOf = ({ client_id }: OAuthClientInformationFull, code: string) => {
    const grant = codes.get(code);
    if (grant?.clientId !== client_id) throw new InvalidGrantError('No such code');
    return grant;
  };
  const registerClient = (client) => (state.clients.set(client.client_id, client), client);
  const provider: OAuthServerProvider = {
    clientsStore: { getClient: (id) => state.clients.get(id), ...(registers && { registerClient }) },
    async authorize({ client_id: clientId }, params, response) {
      const code = randomUUID();
      codes.set(code, { ...params, clientId });
      state.authorizations.push(params);
      response.redirect(`${params.redirectUri}?${new URLSearchParams({ code, state: params.state ?? '' })}`);
    },
    challengeForAuthorizationCode: async (client, code) => grantOf(client, code).codeChallenge,
    async exchangeAuthorizationCode(client, code, _verifier, redirectUri, resource) {
      const grant = grantOf(client, code);
      codes.delete(code);
      if (grant.redirectUri !== redirectUri || grant.resource?.href !== resource?.href) {
        throw new InvalidGrantError('Not what was authorized');
      }
      return issue();
    },
    async exchangeRefreshToken(_client, token) {
      state.refreshes++;
      await state.beforeRefresh?.();
      if (!state.refreshTokens.delete(token)) throw new InvalidGrantError(`${token} is not valid`);
      return issue();
    },
    async verifyAccessToken(token) {
      if (!state.accessTokens.has(token)) throw new InvalidTokenError('Not valid');
      return { token, clientId: '', scopes: [], expiresAt: Number.MAX_SAFE_INTEGER };
    },
    async revokeToken(_client, { token }) {
      state.accessTokens.delete(token);
      state.refreshTokens.delete(token);
    },
  };

  const app = express();
  const { origin, stop } = await listen(app);
  const unlimited = { rateLimit: false as const };
  const options = {
    provider,
    issuerUrl: new URL(origin),
    authorizationOptions: unlimited,
    tokenOptions: unlimited,
    clientRegistrationOptions: unlimited,
    revocationOptions: unlimited,
  };
  const metadata = createOAuthMetadata(options);
  for (const key of Object.keys(metadata).filter((name) => name.endsWith('_endpoint') && metadata[name])) {
    metadata[key] = origin + prefix + new URL(metadata[key] as string).pathname;
  }
  app.use((request, response, next) => {
    state.paths.push(request.path);
    return state.intercept ? state.intercept(request, response, next) : next();
  });
  app.use('/.well-known/oauth-authorization-server', metadataHandler(metadata));
  app.use(prefix || '/', mcpAuthRouter(options));

  /** Makes an MCP server take only this server's tokens. Its 401 names the metadata, which is at `path`. */
  const protect = (mcp: Pick<McpMock, 'app' | 'url' | 'origin' | 'intercept'>, path = '/about-this-resource') => {
    const about = { resource: mcp.url, authorization_servers: [origin], scopes_supported: ['notes'] };
    mcp.app.use(path, metadataHandler(about));
    mcp.intercept = requireBearerAuth({ verifier: provider, resourceMetadataUrl: mcp.origin + path });
  };
  return Object.assign(state, { origin, metadata, protect, stop });
}
export type OAuthServer = Awaited<ReturnType<typeof startOAuthServer>>;
