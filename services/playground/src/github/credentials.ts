import { generateKeyPairSync, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const APP = { id: 4242, slug: 'adjutant', name: 'Adjutant' };

export interface Credentials {
  privateKey: string;
  webhookSecret: string;
}

export function credentialsIn(dir: string): Credentials {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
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
    ADJUTANT_GITHUB_URL: `${origin}/github`,
    ADJUTANT_GITHUB_API_URL: `${origin}/github/api/v3`,
  };
}

function newPrivateKey(): string {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
}

function generatedOnce(file: string, generate: () => string): string {
  if (!existsSync(file)) {
    // Linking never overwrites and never shows half a file, so two processes that race agree on the winner.
    const draft = `${file}.${randomUUID()}`;
    writeFileSync(draft, generate(), { mode: 0o600 });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, 'utf8');
}
