import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { generatedOnce } from '#platform';

export const APP = { id: 4242, slug: 'adjutant', name: 'Adjutant' };

/** The client ids that people can sign in with: a GitHub App with no permissions, and an OAuth App. */
export const SIGN_IN_CLIENTS = { 'github-app': 'Iv23liPlayground0001', 'oauth-app': 'Ov23liPlayground0002' };

export interface Credentials {
  privateKey: string;
  webhookSecret: string;
}

export function credentialsIn(dir: string): Credentials {
  return {
    privateKey: generatedOnce(join(dir, 'app.pem'), newPrivateKey),
    webhookSecret: generatedOnce(join(dir, 'webhook-secret'), () => randomBytes(32).toString('hex')),
  };
}

/** The variables that point the product at the local GitHub kept in `dir`. It need not be running. */
export function githubEnvironment({ dir, origin }: { dir: string; origin: string }): Record<string, string> {
  const { privateKey, webhookSecret } = credentialsIn(dir);
  return {
    ADJUTANT_GITHUB_APP_ID: String(APP.id),
    ADJUTANT_GITHUB_PRIVATE_KEY: privateKey,
    ADJUTANT_GITHUB_WEBHOOK_SECRET: webhookSecret,
    ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID: SIGN_IN_CLIENTS['github-app'],
    ADJUTANT_GITHUB_URL: `${origin}/github`,
    ADJUTANT_GITHUB_API_URL: `${origin}/github/api/v3`,
    ADJUTANT_GITHUB_MCP_URL: `${origin}/github/mcp/`,
    ADJUTANT_COPILOT_API_URL: `${origin}/copilot`,
    // Here a check begins with the push that causes it.
    ADJUTANT_NO_CHECKS_SECONDS: '0',
  };
}

function newPrivateKey(): string {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
}
