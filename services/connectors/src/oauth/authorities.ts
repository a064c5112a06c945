import {
  exchangeAuthorization,
  refreshAuthorization,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
} from '@modelcontextprotocol/sdk/client/auth.js';
import { ServerError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { OAuthClientInformation } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { Injectable } from '@nestjs/common';
import { OAUTH_CALLBACK_PATH, type Connector } from '#contracts';
import { logger, Settings } from '#platform';
import { Authority, type Credential } from '../credentials/credential.js';
import { Credentials } from '../credentials/credentials.js';
import { withDeadline } from '../mcp/deadline.js';
import { Http, limited } from '../mcp/http.js';
import { discover } from './discovery.js';
import { problemOf } from './problem.js';
import { grantOf, type Granted } from './tokens.js';

const log = logger('connectors');

const STEP_MS = 25_000;
const REVOKE_MS = 5000;
const MAX_ANSWER_BYTES = 2 ** 20;

/** Without these Google gives no refresh token. */
const GOOGLE_OFFLINE = { access_type: 'offline', prompt: 'consent' };

export interface Authorization {
  authority: Authority;
  /** The vendor's page. */
  url: string;
  verifier: string;
}

/** The exchanges with the servers that sign people in. Each fails with an `OAuthProblem`. */
@Injectable()
export class Authorities {
  private readonly redirectUri: string;

  constructor(
    private readonly http: Http,
    private readonly credentials: Credentials,
    { publicUrl }: Settings,
  ) {
    this.redirectUri = publicUrl + OAUTH_CALLBACK_PATH;
  }

  /** Every sign-in discovers and registers afresh, so a server that has forgotten us needs no repair. */
  authorize(connector: Connector, state: string): Promise<Authorization> {
    return this.step(STEP_MS, [], async (fetchFn) => {
      const { authority, scope } = await discover(connector, fetchFn);
      if (!connector.clientId) authority.registered = await this.register(authority, scope, fetchFn);
      const { authorizationUrl: url, codeVerifier: verifier } = await startAuthorization(authority.url, {
        ...authority,
        clientInformation: await this.clientOf(connector, authority),
        redirectUrl: this.redirectUri,
        scope,
        state,
      });
      if (connector.preset === 'google-workspace' || url.host === 'accounts.google.com') {
        for (const [name, value] of Object.entries(GOOGLE_OFFLINE)) url.searchParams.set(name, value);
      }
      return { authority, url: url.href, verifier };
    });
  }

  async exchange(connector: Connector, { authority, verifier }: Authorization, code: string): Promise<Granted> {
    const client = await this.clientOf(connector, authority);
    return this.step(STEP_MS, [code, verifier, client.client_secret], async (fetchFn) => {
      const tokens = await exchangeAuthorization(authority.url, {
        ...authority,
        clientInformation: client,
        authorizationCode: code,
        codeVerifier: verifier,
        redirectUri: this.redirectUri,
        fetchFn,
      });
      return grantOf(authority, tokens, Date.now());
    });
  }

  async refresh(connector: Connector, authority: Authority, refreshToken: string, token: string): Promise<Granted> {
    const client = await this.clientOf(connector, authority);
    return this.step(STEP_MS, [refreshToken, token, client.client_secret], async (fetchFn) => {
      const request = { ...authority, clientInformation: client, refreshToken, fetchFn };
      return grantOf(authority, await refreshAuthorization(authority.url, request), Date.now());
    });
  }

  /**
   * Tries once to end a sign-in at the vendor too. Not with the team's own client, which connectors may share: Google
   * would end the member's sign-in to all of them.
   */
  async revoke(credential: Credential | undefined): Promise<void> {
    const { registered: client, metadata } = credential?.oauth?.authority ?? {};
    const endpoint = metadata?.revocation_endpoint;
    if (!credential || !client || !endpoint) return;
    const token = credential.oauth?.refreshToken ?? credential.token;
    const { client_id, client_secret = '' } = client;
    const method = selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []);
    await this.step(REVOKE_MS, [token, client_secret], async (fetchFn) => {
      const body = new URLSearchParams({ token, client_id, ...(method === 'client_secret_post' && { client_secret }) });
      const headers = new Headers();
      if (method === 'client_secret_basic')
        headers.set('authorization', `Basic ${btoa(`${client_id}:${client_secret}`)}`);
      await (await fetchFn(endpoint, { method: 'POST', headers, body })).body?.cancel();
    }).catch((error: Error) => log.info(`A sign-in could not be revoked. ${error.message}`));
  }

  private async register(
    { url, metadata }: Authority,
    scope: string | undefined,
    fetchFn: FetchLike,
  ): Promise<Authority['registered']> {
    if (metadata && !metadata.registration_endpoint) {
      throw new Error(
        "It does not let apps register themselves. The workspace's owner can give it an OAuth client, or change it to personal tokens.",
      );
    }
    const methods = metadata?.token_endpoint_auth_methods_supported ?? ['none'];
    const clientMetadata = {
      client_name: 'Adjutant',
      redirect_uris: [this.redirectUri],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: ['none', 'client_secret_post'].find((method) => methods.includes(method)),
    };
    const client = await registerClient(url, { metadata, clientMetadata, scope, fetchFn }).catch((error: unknown) => {
      // With no metadata, the address was only the protocol's default.
      if (metadata || !(error instanceof ServerError)) throw error;
      throw new Error(
        "It does not seem to offer OAuth. The workspace's owner can check its URL and its kind of sign-in.",
      );
    });
    return Authority.shape.registered.parse(client);
  }

  private async clientOf(connector: Connector, { registered }: Authority): Promise<OAuthClientInformation> {
    return (
      registered ?? {
        client_id: connector.clientId ?? '',
        client_secret: await this.credentials.clientSecretOf(connector),
      }
    );
  }

  private step<T>(ms: number, secrets: (string | undefined)[], work: (fetchFn: FetchLike) => Promise<T>): Promise<T> {
    return withDeadline(ms, (signal) =>
      work(async (url, init) => limited(await this.http.fetch(url, { ...init, signal }), MAX_ANSWER_BYTES)),
    ).catch((error: unknown) => {
      throw problemOf(
        error,
        secrets.flatMap((secret) => secret || []),
      );
    });
  }
}
