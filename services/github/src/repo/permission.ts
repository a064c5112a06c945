import { z } from 'zod';
import { ifMissing } from '../api/failures.js';
import type { GitHubApi } from '../api/github-api.js';

const Grant = z.object({ permission: z.string(), user: z.object({ id: z.number() }).nullish() });

export async function permissionOf(
  github: GitHubApi,
  repo: string,
  { id, login }: { id: number; login: string },
): Promise<'write' | 'read' | 'none'> {
  const grant = await github.call(repo, 'GET /collaborators/{login}/permission', Grant, { login }).catch(ifMissing);
  // A login can pass to another account, whose rights are not this person's.
  if (grant?.user?.id !== id) return 'none';
  if (grant.permission === 'admin' || grant.permission === 'write') return 'write';
  return grant.permission === 'read' ? 'read' : 'none';
}
