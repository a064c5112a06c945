import { Router } from 'express';
import { z } from 'zod';
import { CI_NAME, CONCLUSIONS, latestRuns } from '../checks/state.js';
import { found } from '../errors.js';
import type { Site } from '../site.js';
import type { Repo } from '../store.js';
import { repo, repoNamed } from './input.js';

const onCommit = z.object({ repo, ref: z.string().min(1) });
const newCheck = onCommit.extend({
  name: z.string().min(1).default(CI_NAME),
  app: z.enum(['actions', 'other']).default('actions'),
  /** Without one, the check is still running. */
  conclusion: z.enum(CONCLUSIONS).optional(),
  log: z.string().optional(),
  summary: z.string().optional(),
});
const newStatus = onCommit.extend({
  context: z.string().min(1).default('default'),
  state: z.enum(['pending', 'success', 'failure', 'error']),
  description: z.string().max(140).optional(),
});
const newCi = z.object({ repo, mode: z.enum(['pass', 'fail', 'hold', 'none']), log: z.string().optional() });

/** What a repo's CI does. */
export function checkControls(site: Site): Router {
  const router = Router();

  async function commitNamed(name: string, ref: string): Promise<[Repo, string]> {
    const repo = repoNamed(site, name);
    return [repo, found(await site.git(repo).commitAt(ref), `${name} has no ${ref}`)];
  }

  router.post('/checks', async (request, response) => {
    const { repo: name, ref, ...fields } = newCheck.parse(request.body);
    const [repo, sha] = await commitNamed(name, ref);
    // A finished check is run again, as a new one.
    const running = latestRuns(repo, sha).find(
      (run) => run.name === fields.name && run.app === fields.app && !run.conclusion,
    );
    const run = running ?? site.checks.start(repo, { name: fields.name, app: fields.app, sha, status: 'in_progress' });
    const branch = (await site.git(repo).branches()).has(ref) ? ref : undefined;
    await site.checks.update(repo, run, { ...fields, branch, isAutomatic: false });
    response.json({ id: run.id });
  });

  router.post('/statuses', async (request, response) => {
    const { repo: name, ref, ...fields } = newStatus.parse(request.body);
    const [repo, sha] = await commitNamed(name, ref);
    response.json({ id: (await site.checks.addStatus(repo, { ...fields, sha })).id });
  });

  router.post('/ci', async (request, response) => {
    const { repo, mode, log } = newCi.parse(request.body);
    await site.checks.setCi(repoNamed(site, repo), mode === 'none' ? undefined : { mode, log });
    response.json({ mode });
  });

  return router;
}
