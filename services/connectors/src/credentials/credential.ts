import { OAuthMetadataSchema } from '@modelcontextprotocol/sdk/shared/auth.js';
import { z } from 'zod';
import { isPersonalAuth, MAX_CONNECTOR_TOKEN, Refusal, Time, type AccessState, type Connector } from '#contracts';
import { MIN_TELLING } from '#worker-protocol';

/** The server that signs people in, as it was found at sign-in. A refresh token is never shown to another. */
export const Authority = z.object({
  url: z.string(),
  metadata: OAuthMetadataSchema.optional(),
  resource: z.string().optional(),
  /** Absent for the team's own client. */
  registered: z
    .object({
      client_id: z.string(),
      client_secret: z.string().optional(),
      token_endpoint_auth_method: z.string().optional(),
    })
    .optional(),
});
export type Authority = z.infer<typeof Authority>;

export const Credential = z.object({
  /** New each time that someone connects. A refresh keeps it. */
  id: z.string(),
  since: Time,
  token: z.string(),
  rejected: z.boolean().optional(),
  oauth: z
    .object({ authority: Authority, refreshToken: z.string().optional(), renewAt: z.number().optional() })
    .optional(),
});
export type Credential = z.infer<typeof Credential>;

export function stateOf({ auth }: Pick<Connector, 'auth'>, credential?: Credential): AccessState {
  if (auth === 'none' || (credential && !credential.rejected)) return 'ready';
  if (!isPersonalAuth(auth)) return 'owner';
  return credential ? 'reconnect' : 'connect';
}

/** What was pasted, if a header can carry it. A refusal never repeats it. */
export function parseToken(pasted: string): string {
  const token = pasted.trim();
  const wrong = (why: string): Refusal => new Refusal('bad-token', why);
  if (token.length < MIN_TELLING) throw wrong('That is too short to be a token or a secret.');
  if (token.length > MAX_CONNECTOR_TOKEN) throw wrong(`That is longer than ${MAX_CONNECTOR_TOKEN} characters.`);
  if (!/^[ -~]+$/.test(token)) throw wrong('That holds a line break or an unusual character. Copy it again.');
  return token;
}

const SCHEME = /^(bearer|basic) +/i;

export function headersFor({ auth, header, preset }: Connector, token: string): Record<string, string> {
  if (auth === 'oauth') return { authorization: `Bearer ${token}` };
  if (header) return { [header]: token };
  if (SCHEME.test(token)) return { authorization: token };
  // Atlassian takes a person's API token only together with their address.
  const isPair = preset === 'jira' && /^[^\s:]+@[^\s:]+:/.test(token);
  return { authorization: isPair ? `Basic ${btoa(token)}` : `Bearer ${token}` };
}

/** The token, and each part of it that is a secret by itself. */
export function secretsOf(token: string): string[] {
  const bare = token.replace(SCHEME, '');
  const pair = /^basic /i.test(token) ? Buffer.from(bare, 'base64').toString() : bare;
  return [...new Set([bare, pair, pair.slice(pair.indexOf(':') + 1)])].filter(({ length }) => length >= MIN_TELLING);
}
