import { verify } from 'node:crypto';
import type { Request } from 'express';
import { z } from 'zod';
import { APP } from './credentials.js';
import { ApiError, found } from './errors.js';
import type { Permissions, Repo, Store, Token } from './store.js';

type Level = Permissions[string];

const JWT_SECONDS = 600;
const jwtHeader = z.object({ alg: z.literal('RS256') });
const jwtClaims = z.object({ iss: z.coerce.number(), iat: z.int(), exp: z.int() });

export const allows = (permissions: Permissions, name: string, level: Level): boolean =>
  permissions[name] === 'write' || permissions[name] === level;

export const tokenNamed = (store: Store, value: string): Token | undefined =>
  store.state.tokens.find((token) => token.value === value && Date.parse(token.expiresAt) > Date.now());

export function reachableRepo(store: Store, token: Token, name: string): Repo | undefined {
  const repo = store.repo(name);
  if (repo?.lacksApp) return undefined;
  return repo?.installationId === token.installationId && (token.repoIds?.includes(repo.id) ?? true) ? repo : undefined;
}

export function requireToken(store: Store, request: Request): Token {
  const token = tokenNamed(store, credentialOf(request));
  if (!token) throw new ApiError(401, request.get('authorization') ? 'Bad credentials' : 'Requires authentication');
  return token;
}

/** The repository in the path, if the token has the level on any of the permissions. Private ones hide behind a 404. */
export function requireRepo(store: Store, request: Request, level: Level, ...anyOf: string[]): Repo {
  const name = `${String(request.params.owner)}/${String(request.params.repo)}`;
  const named = store.repo(name);
  const isOpen = named?.isPublic && level === 'read';
  if (isOpen && !request.get('authorization')) return named;
  const token = requireToken(store, request);
  if (isOpen) return named;
  const repo = found(reachableRepo(store, token, name));
  if (!anyOf.some((name) => allows(token.permissions, name, level))) {
    throw new ApiError(403, 'Resource not accessible by integration');
  }
  return repo;
}

export function requireAppJwt(privateKey: string, request: Request): void {
  const [header = '', payload = '', signature = ''] = credentialOf(request).split('.');
  const signed = verify('sha256', Buffer.from(`${header}.${payload}`), privateKey, Buffer.from(signature, 'base64url'));
  const claims = signed && jwtHeader.safeParse(decode(header)).success && jwtClaims.safeParse(decode(payload)).data;
  if (!claims || claims.iss !== APP.id) throw new ApiError(401, 'A JSON web token could not be decoded');
  const now = Date.now() / 1000;
  if (claims.iat > now) throw new ApiError(401, "'Issued at' claim ('iat') must be in the past");
  if (claims.exp <= now) throw new ApiError(401, "'Expiration time' claim ('exp') must be in the future");
  if (claims.exp > now + JWT_SECONDS)
    throw new ApiError(401, "'Expiration time' claim ('exp') is too far in the future");
}

export const credentialOf = (request: Request): string =>
  /^(?:bearer|token) (.+)$/i.exec(request.get('authorization') ?? '')?.[1] ?? '';

const decode = (part: string): unknown => JSON.parse(Buffer.from(part, 'base64url').toString());
