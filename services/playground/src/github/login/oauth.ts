import express, { Router, type Request, type Response } from 'express';
import { z } from 'zod';
import { SIGN_IN_CLIENTS } from '../credentials.js';
import type { Site } from '../site.js';
import { digestOf, loginsOf, newSecret, newUserCode } from './logins.js';
import type { Grant, Logins } from './state.js';

const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';
const REFRESH_SECONDS = 184 * 24 * 60 * 60;
const KEPT = 500;

const field = z.string().catch('');
const Fields = z.object({
  client_id: field,
  scope: field,
  grant_type: field,
  device_code: field,
  refresh_token: field,
});
type Fields = z.infer<typeof Fields>;
type Answer = Record<string, string | number>;

const no = (error: string): Answer => ({
  error,
  error_description: error.replaceAll('_', ' '),
  error_uri: 'https://docs.github.com/apps/oauth-apps/building-oauth-apps/authorizing-oauth-apps',
});

const fieldsOf = (request: Request): Fields => Fields.parse({ ...request.query, ...request.body });
const isKnown = (clientId: string): boolean => Object.values(SIGN_IN_CLIENTS).includes(clientId);

/** As on GitHub, an error comes with 200, and JSON only to those who ask for it. */
function reply(request: Request, response: Response, answer: Answer): void {
  if (request.get('accept')?.includes('json')) return void response.json(answer);
  const form = new URLSearchParams(Object.entries(answer).map(([name, value]) => [name, String(value)]));
  response.type('application/x-www-form-urlencoded').send(form.toString());
}

function issueTokens(logins: Logins, { login, clientId, scope }: Pick<Grant, 'login' | 'clientId' | 'scope'>): Answer {
  const isOAuthApp = clientId === SIGN_IN_CLIENTS['oauth-app'];
  const seconds = isOAuthApp && !scope.includes('offline_access') ? null : logins.rules.tokenSeconds;
  const [access, refresh] = [newSecret(isOAuthApp ? 'gho_' : 'ghu_'), newSecret('ghr_')];
  const grant: Grant = { login, clientId, scope, access: digestOf(access) };
  logins.grants.push(grant);
  const answer = { access_token: access, token_type: 'bearer', scope: isOAuthApp ? scope.replaceAll(' ', ',') : '' };
  if (seconds === null) return answer;
  Object.assign(grant, { refresh: digestOf(refresh), expiresAt: Date.now() + seconds * 1000 });
  return { ...answer, expires_in: seconds, refresh_token: refresh, refresh_token_expires_in: REFRESH_SECONDS };
}

function exchangeCode(logins: Logins, { client_id, device_code }: Fields): Answer {
  if (!logins.rules.deviceFlow) return no('device_flow_disabled');
  const code = logins.codes.find(({ digest, clientId }) => digest === digestOf(device_code) && clientId === client_id);
  if (!code) return no('incorrect_device_code');
  const now = Date.now();
  if (code.expiresAt <= now) return no('expired_token');
  const isEarly = now - code.polledAt < code.intervalSeconds * 1000;
  code.polledAt = now;
  if (isEarly) return { ...no('slow_down'), interval: (code.intervalSeconds += 5) };
  if (!code.answer) return no('authorization_pending');
  if (!code.answer.approved) return no('access_denied');
  logins.codes = logins.codes.filter((other) => other !== code);
  return issueTokens(logins, { ...code, login: code.answer.login });
}

/** A refresh ends both of the old tokens. */
function refresh(logins: Logins, { client_id, refresh_token }: Fields): Answer {
  const grant = logins.grants.find((one) => one.refresh === digestOf(refresh_token) && one.clientId === client_id);
  if (!grant) return no('bad_refresh_token');
  logins.grants = logins.grants.filter((other) => other !== grant);
  return issueTokens(logins, grant);
}

function exchange(logins: Logins, fields: Fields): Answer {
  if (!isKnown(fields.client_id)) return no('incorrect_client_credentials');
  if (fields.grant_type === DEVICE_GRANT) return exchangeCode(logins, fields);
  return fields.grant_type === 'refresh_token' ? refresh(logins, fields) : no('unsupported_grant_type');
}

/** The device flow and the refresh grant. */
export function oauthRoutes({ store, origin }: Site): Router {
  const logins = loginsOf(store);
  const router = Router().use(express.json(), express.urlencoded());

  router.post('/device/code', (request, response) => {
    const { client_id: clientId, scope } = fieldsOf(request);
    const { deviceFlow, codeSeconds, intervalSeconds } = logins.rules;
    if (!isKnown(clientId)) return void response.status(404).json({ error: 'Not Found' });
    if (!deviceFlow) return reply(request, response.status(400), no('device_flow_disabled'));
    const [secret, userCode, expiresAt] = [newSecret(''), newUserCode(), Date.now() + codeSeconds * 1000];
    const code = { digest: digestOf(secret), userCode, clientId, scope, expiresAt, intervalSeconds, polledAt: 0 };
    logins.codes = [...logins.codes.slice(-KEPT), code];
    store.save();
    reply(request, response, {
      device_code: secret,
      user_code: userCode,
      verification_uri: `${origin}/github/login/device`,
      expires_in: codeSeconds,
      interval: intervalSeconds,
    });
  });

  router.post('/oauth/access_token', (request, response) => {
    const fields = fieldsOf(request);
    const answer = exchange(logins, fields);
    const grant = fields.grant_type === DEVICE_GRANT ? 'device_code' : fields.grant_type;
    logins.exchanges = [...logins.exchanges.slice(-KEPT), { grant, outcome: String(answer.error ?? 'granted') }];
    store.save();
    reply(request, response, answer);
  });

  return router;
}
