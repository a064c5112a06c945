import { sign } from 'node:crypto';
import { z } from 'zod';
import { jsonOf } from './answer.js';

const Key = z.object({ client_email: z.string(), private_key: z.string(), private_key_id: z.string().optional() });

const encoded = (part: object): string => Buffer.from(JSON.stringify(part)).toString('base64url');

/**
 * The form that asks `url` for an hour's token, or nothing if this is no service account's key. The key itself is not
 * sent, and the address in its file is not used.
 */
export function googleGrant(file: string, scope: string, url: string, now: Date): Record<string, string> | undefined {
  const key = Key.safeParse(jsonOf(file)).data;
  if (!key) return undefined;
  const iat = Math.floor(now.getTime() / 1000);
  const header = { alg: 'RS256', typ: 'JWT', kid: key.private_key_id };
  const signed = `${encoded(header)}.${encoded({ iss: key.client_email, scope, aud: url, iat, exp: iat + 3600 })}`;
  try {
    const signature = sign('sha256', Buffer.from(signed), key.private_key).toString('base64url');
    return { grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion: `${signed}.${signature}` };
  } catch {
    return undefined;
  }
}
