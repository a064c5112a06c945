import { createHash, randomBytes, randomInt } from 'node:crypto';
import { accountNamed, type Account } from '../accounts.js';
import type { Store } from '../store.js';
import type { DeviceCode, Logins } from './state.js';

export const loginsOf = ({ state }: Store): Logins =>
  (state.logins ??= {
    rules: { deviceFlow: true, codeSeconds: 900, intervalSeconds: 1, tokenSeconds: 8 * 60 * 60 },
    plans: {},
    codes: [],
    grants: [],
    exchanges: [],
  });

export const digestOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

export const newSecret = (prefix: string): string => prefix + randomBytes(20).toString('hex');

export function newUserCode(): string {
  const half = (): string => Array.from({ length: 4 }, () => 'BCDFGHJKLMNPQRSTVWXZ'[randomInt(20)]).join('');
  return `${half()}-${half()}`;
}

/** Whose user access token this is, while it works. */
export function holderOfUserToken(store: Store, token: string): Account | undefined {
  const grant = loginsOf(store).grants.find(({ access }) => access === digestOf(token));
  return grant && (grant.expiresAt ?? Infinity) > Date.now() ? accountNamed(grant.login) : undefined;
}

/** Nothing for someone with no Copilot seat. */
export function copilotPlanOf(store: Store, login: string): string | undefined {
  const { [login]: plan = 'business' } = loginsOf(store).plans;
  return plan ?? undefined;
}

/** Says whether there was such a code, still open. */
export function answerDeviceCode(store: Store, typed: string, answer: NonNullable<DeviceCode['answer']>): boolean {
  const letters = (code: string): string => code.toUpperCase().replace(/[^A-Z]/g, '');
  const code = loginsOf(store).codes.find(({ userCode }) => letters(userCode) === letters(typed));
  if (!code || code.answer || code.expiresAt <= Date.now()) return false;
  code.answer = answer;
  store.save();
  return true;
}

/** It never expires, and no app issued it. */
export function newPersonalToken(store: Store, login: string): string {
  const token = newSecret('github_pat_');
  loginsOf(store).grants.push({ login, clientId: '', scope: '', access: digestOf(token) });
  store.save();
  return token;
}
