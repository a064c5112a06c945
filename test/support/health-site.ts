import { generateKeyPairSync, randomUUID, verify } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packageRoot } from '#platform';
import { listening } from './company.js';

/** People's services under /app, beside what health checks ask of Google, Dynatrace and Looker. */
export async function startHealthSite() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const site = {
    requests: [] as { url: string; headers: Record<string, unknown>; body: string }[],
    /** By path. Any other under /app is up. */
    apps: {} as Record<string, (response, request) => unknown>,
    tokens: new Set<string>(),
    incidents: 0,
    problems: 0,
    asked: (path: string) => site.requests.filter(({ url }) => url.startsWith(path)),
  };

  function isGoogleGrant(form: URLSearchParams) {
    const [header, claims, signature] = form.get('assertion')!.split('.');
    const { iss, aud, scope, iat, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
    return (
      form.get('grant_type') === 'urn:ietf:params:oauth:grant-type:jwt-bearer' &&
      verify('sha256', Buffer.from(`${header}.${claims}`), publicKey, Buffer.from(signature, 'base64url')) &&
      `${iss} ${aud} ${scope} ${exp - iat}` ===
        `health@acme.test ${origin}/token https://www.googleapis.com/auth/cloud-platform 3600`
    );
  }

  function issue(scheme: string) {
    const access_token = randomUUID();
    site.tokens.add(`${scheme} ${access_token}`);
    return [200, { access_token, expires_in: 3600 }];
  }

  function vendor(path: string, authorization: string, form: URLSearchParams) {
    if (path === '/token') return isGoogleGrant(form) ? issue('Bearer') : [400, { error: 'invalid_grant' }];
    if (path === '/api/4.0/login') {
      return `${form}` === 'client_id=looker-id&client_secret=looker-secret' ? issue('token') : [404, {}];
    }
    if (path === '/platform/classic/environment-api/v2/problems') {
      return authorization === 'Bearer dynatrace-token' ? [200, { totalCount: site.problems }] : [401, {}];
    }
    if (!site.tokens.has(authorization)) return [401, {}];
    if (path === '/api/4.0/user') return [200, { id: '7' }];
    if (path !== '/v1/projects/acme-prod/locations/global/events') return [404, {}];
    return [200, site.incidents ? { events: Array(site.incidents).fill({ name: 'event' }) } : {}];
  }

  const server = createServer(async (request, response) => {
    const { url = '', headers } = request;
    const [path, body] = [url.split('?')[0], await text(request)];
    site.requests.push({ url, headers, body });
    if (site.apps[path]) return void site.apps[path](response, request);
    if (path.startsWith('/app')) return void response.end('{"status":"UP"}');
    const [status, answer] = vendor(path, headers.authorization ?? '', new URLSearchParams(body));
    response.writeHead(status as number).end(JSON.stringify(answer));
  });
  const { port, stop } = await listening(server);
  const origin = `http://127.0.0.1:${port}`;

  // The shipped definition, with this server in place of Google's.
  const folder = mkdtempSync(join(tmpdir(), 'adjutant-health-'));
  const shipped = readFileSync(join(packageRoot(), 'connections/google-cloud/connection.yaml'), 'utf8');
  mkdirSync(join(folder, 'google-cloud'));
  writeFileSync(
    join(folder, 'google-cloud/connection.yaml'),
    shipped.replace(/url: https:\/\/[^/]+/g, `url: ${origin}`),
  );

  const private_key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  return Object.assign(site, {
    origin,
    port,
    env: { ADJUTANT_CONNECTIONS: folder },
    googleKey: JSON.stringify({ client_email: 'health@acme.test', private_key, token_uri: `${origin}/app/theirs` }),
    stop() {
      stop();
      rmSync(folder, { recursive: true });
    },
  });
}
