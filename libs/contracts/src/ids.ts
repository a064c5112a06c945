import { createHash } from 'node:crypto';
import { z } from 'zod';

/** Ids become NATS subject tokens and file names, so they hold no dot, slash or wildcard. */
export const Id = z.string().regex(/^[\w-]{1,100}$/, 'must be 1 to 100 letters, digits, dashes or underscores');

/** The same cause always gives the same id, which is what makes a repeat harmless. */
export const idFrom = (...cause: (string | number)[]): string =>
  createHash('sha256').update(JSON.stringify(cause)).digest('hex').slice(0, 24);

/** Names a text kept outside the log, as `<owner>.<id>`. */
export const TextRef = z.string().regex(/^[\w-]+\.[\w-]+$/);

export const Sha = z.string().regex(/^[0-9a-f]{40}$/, 'must be a full commit id');
export const shortSha = (sha: string): string => sha.slice(0, 7);

export const Repo = z.string().regex(/^[\w-]{1,39}\/(?!\.\.?$)[\w.-]{1,100}$/, 'must look like owner/repo');
export const Title = z.string().trim().min(1).max(200);
export const Time = z.iso.datetime();
