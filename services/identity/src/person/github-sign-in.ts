import { Injectable } from '@nestjs/common';
import { createDeviceCode, exchangeDeviceCode } from '@octokit/oauth-methods';
import { request } from '@octokit/request';
import { RequestError } from '@octokit/request-error';
import { z } from 'zod';
import { SignIn } from '#contracts';
import { Settings } from '#platform';
import type { DeviceCode, Tokens } from './grant.js';

export const DEADLINE_MS = 10_000;
const OAUTH_APP_SCOPES = ['read:user', 'offline_access'];

const Declined = z.object({ error: z.string(), interval: z.number().optional() });
/** GitHub's clear no, by its own code. */
export type Declined = z.infer<typeof Declined>;

const IssuedCode = z
  .object({
    device_code: z.string().min(1),
    user_code: z.string().min(1).max(50),
    verification_uri: z.url({ protocol: /^https?$/ }),
    expires_in: z.number().positive(),
    interval: z.number().nonnegative().default(5),
  })
  .transform((issued) => ({
    code: { deviceCode: issued.device_code, userCode: issued.user_code, url: issued.verification_uri },
    expiresAt: new Date(Date.now() + issued.expires_in * 1000).toISOString(),
    intervalSeconds: issued.interval,
  }));

const IssuedTokens = z
  .object({ access_token: z.string().min(1), refresh_token: z.string().optional(), expires_in: z.number().optional() })
  .transform(({ access_token, refresh_token, expires_in }) => ({
    access: access_token,
    refresh: refresh_token,
    expiresAt: expires_in === undefined ? undefined : Date.now() + expires_in * 1000,
  }));

const Seat = z.object({ copilot_plan: z.string().max(100).optional() });

const clientFor = (baseUrl: string): typeof request =>
  request.defaults({
    baseUrl,
    headers: { accept: 'application/json', 'user-agent': 'adjutant' },
    request: { signal: AbortSignal.timeout(DEADLINE_MS) },
  });

/** Octokit's errors carry the request, with its code or token, so none of one is passed on but the status. */
function outage(error: unknown): Error {
  const status = error instanceof RequestError ? error.response?.status : undefined;
  return new Error(status ? `GitHub answered ${status}` : 'GitHub gave no usable answer');
}

async function oauth<T>(call: Promise<{ data: unknown }>, schema: z.ZodType<T>): Promise<T | Declined> {
  try {
    return z.union([Declined, schema]).parse((await call).data);
  } catch (error) {
    const response = error instanceof RequestError ? error.response : undefined;
    const isClear = response && response.status < 500 && response.status !== 429;
    const declined = isClear && Declined.safeParse(response.data).data;
    if (declined) return declined;
    throw outage(error);
  }
}

/** GitHub's side of signing in. Nothing is retried here, since a code or a refresh token works only once. */
@Injectable()
export class GitHubSignIn {
  constructor(private readonly settings: Settings) {}

  private get app(): NonNullable<Settings['signIn']> {
    if (!this.settings.signIn) throw new Error('ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID is not set');
    return this.settings.signIn;
  }

  requestCode(): Promise<z.output<typeof IssuedCode> | Declined> {
    const { clientId, kind, url } = this.app;
    const client = { clientId, request: clientFor(url) };
    const call =
      kind === 'oauth-app'
        ? createDeviceCode({ ...client, clientType: kind, scopes: OAUTH_APP_SCOPES })
        : createDeviceCode({ ...client, clientType: kind });
    return oauth(call, IssuedCode);
  }

  exchange(clientId: string, { deviceCode }: DeviceCode): Promise<Tokens | Declined> {
    // The request is the same for both kinds of app, and only its raw answer is read.
    const options = { clientType: 'github-app', clientId, code: deviceCode, request: clientFor(this.app.url) } as const;
    return oauth(exchangeDeviceCode(options), IssuedTokens);
  }

  /** Octokit's helper wants a client secret, which a device flow's tokens do not need. */
  refresh(clientId: string, refreshToken: string): Promise<Tokens | Declined> {
    const fields = { client_id: clientId, grant_type: 'refresh_token', refresh_token: refreshToken };
    return oauth(clientFor(this.app.url)('POST /login/oauth/access_token', fields), IssuedTokens);
  }

  /** Gives nothing when GitHub refuses the token. */
  async accountOf(token: string): Promise<SignIn['data']['github'] | undefined> {
    try {
      return SignIn.schema.shape.github.parse(await this.read('/user', token));
    } catch (error) {
      if (error instanceof RequestError && error.status === 401) return undefined;
      throw outage(error);
    }
  }

  /** GitHub does not document this route, so signing in does not depend on it. */
  async planOf(token: string): Promise<string | undefined> {
    return Seat.safeParse(await this.read('/copilot_internal/user', token).catch(() => undefined)).data?.copilot_plan;
  }

  private async read(path: string, token: string): Promise<unknown> {
    return (await clientFor(this.app.apiUrl)(`GET ${path}`, { headers: { authorization: `token ${token}` } })).data;
  }
}
