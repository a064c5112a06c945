import { createHash, createHmac, pbkdf2Sync, randomBytes } from 'node:crypto';
import { HomeKey } from '#platform';

export const USER = 'adjutant';

export const passwordOf = (server: 'nats' | 'postgres', home: string): string =>
  new HomeKey(home).derive(`${server} password`);

const SCRAM_ROUNDS = 4096;

/** What PostgreSQL stores for a password. It takes this in the password's place, so no file need hold that. */
export function scramVerifier(password: string): string {
  const salt = randomBytes(16);
  const salted = pbkdf2Sync(password, salt, SCRAM_ROUNDS, 32, 'sha256');
  const keyFor = (side: string): Buffer => createHmac('sha256', salted).update(`${side} Key`).digest();
  const stored = createHash('sha256').update(keyFor('Client')).digest('base64');
  return `SCRAM-SHA-256$${SCRAM_ROUNDS}:${salt.toString('base64')}$${stored}:${keyFor('Server').toString('base64')}`;
}
