import { randomBytes } from 'node:crypto';
import { readIfPresent, writePrivateFile } from '#platform';

export const USER = 'adjutant';

/** The password kept in a file, made on first use. It is safe in a URL. */
export function passwordIn(path: string): string {
  const kept = readIfPresent(path)?.trim();
  if (kept) return kept;
  const password = randomBytes(24).toString('hex');
  writePrivateFile(path, password);
  return password;
}
