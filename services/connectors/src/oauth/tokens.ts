import type { OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { Authority, Credential } from '../credentials/credential.js';

const EARLY_MS = 60_000;

export type Granted = Pick<Credential, 'token' | 'oauth'>;

/** A token is renewed a little before it ends, so that none ends on its way to the server. */
export function grantOf(authority: Authority, tokens: OAuthTokens, now: number): Granted {
  // The error of a header that cannot be set would quote it.
  if (!/^[!-~]+$/.test(tokens.access_token)) throw new Error('The token cannot be sent in a header.');
  const life = (tokens.expires_in ?? 0) * 1000;
  const renewAt = life > 0 ? now + life - Math.min(EARLY_MS, life / 2) : undefined;
  return { token: tokens.access_token, oauth: { authority, refreshToken: tokens.refresh_token, renewAt } };
}

export function isDue(credential: Credential | undefined, now: number): boolean {
  const { refreshToken, renewAt = Infinity } = credential?.oauth ?? {};
  return Boolean(refreshToken) && (renewAt <= now || credential?.rejected === true);
}
