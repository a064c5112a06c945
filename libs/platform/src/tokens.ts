import { createHash, randomBytes } from 'node:crypto';

export const newToken = (): string => randomBytes(32).toString('base64url');

/** Only this is stored, so that a copy of the buckets opens nothing. */
export const tokenKey = (token: string): string => createHash('sha256').update(token).digest('hex');
