import { Router, type Request } from 'express';
import { z } from 'zod';
import { OTHER_BOT } from '../accounts.js';
import { requireRepo } from '../auth.js';
import { logAddress } from '../checks/logs.js';
import { combinedState, CONCLUSIONS, latestRuns, latestStatuses, type CheckRun } from '../checks/state.js';
import { ApiError, found } from '../errors.js';
import type { Site } from '../site.js';
import type { Repo } from '../store.js';
import { CHECK_APPS, CheckShapes } from './check-shapes.js';
import { GitShapes } from './git-shapes.js';
import { pageOf, sendPage, validated } from './input.js';

const status = z.enum(['queued', 'in_progress', 'completed']);
const outputText = z
  .string()
  .refine((text) => Buffer.byteLength(text) <= 65_535, 'exceeds a maximum bytesize of 65535');
const runFields = z.object({
  name: z.string().min(1).optional(),
  status: status.optional(),
  conclusion: z.enum(CONCLUSIONS).optional(),
  completed_at: z.iso.datetime({ offset: true }).optional(),
  external_id: z.string().optional(),
  details_url: z.url({ protocol: /^https?$/ }).optional(),
  output: z.object({ title: z.string(), summary: outputText, text: outputText.optional() }).optional(),
});
const newRun = z.object({ name: z.string().min(1), head_sha: z.string() });
const runQuery = z.object({
  check_name: z.string().optional(),
  status: status.optional(),
  filter: z.enum(['latest', 'all']).default('latest'),
  app_id: z.coerce.number().optional(),
});

function changesIn(body: unknown): Partial<CheckRun> {
  const { name, status, conclusion, output, ...given } = validated('CheckRun', runFields, body);
  if ((status === 'completed' || given.completed_at) && !conclusion) {
    throw new ApiError(422, 'Invalid request.\n\n"conclusion" wasn\'t supplied.');
  }
  return { name, status, conclusion, externalId: given.external_id, detailsUrl: given.details_url, ...output };
}

/** Check runs, commit statuses, and the jobs of GitHub Actions. */
export function checkRoutes(site: Site): Router {
  const { store, origin, shapes, checks } = site;
  const router = Router();

  function runIn(request: Request, level: 'read' | 'write', permission = 'checks'): [Repo, CheckRun] {
    const repo = requireRepo(store, request, level, permission);
    return [repo, found(repo.checkRuns?.find(({ id }) => String(id) === request.params.id))];
  }

  function jobIn(request: Request): [Repo, CheckRun] {
    const [repo, run] = runIn(request, 'read', 'actions');
    return [repo, found(run.app === 'actions' ? run : undefined)];
  }

  async function commitIn(request: Request, permission: string, missing: number): Promise<[Repo, string]> {
    const repo = requireRepo(store, request, 'read', permission);
    const sha = await site.git(repo).commitAt(String(request.params.ref));
    if (!sha) throw new ApiError(missing, `No commit found for SHA: ${String(request.params.ref)}`);
    return [repo, sha];
  }

  router.post('/repos/:owner/:repo/check-runs', async (request, response) => {
    const repo = requireRepo(store, request, 'write', 'checks');
    const [{ name, head_sha: sha }, changes] = [validated('CheckRun', newRun, request.body), changesIn(request.body)];
    if ((await site.git(repo).commitAt(sha)) !== sha) throw new ApiError(422, `No commit found for SHA: ${sha}`);
    const run = checks.start(repo, {
      name,
      sha,
      app: 'adjutant',
      status: changes.status === 'in_progress' ? 'in_progress' : 'queued',
    });
    await checks.update(repo, run, changes);
    response.status(201).json(new CheckShapes(shapes, repo).run(run));
  });

  router
    .route('/repos/:owner/:repo/check-runs/:id')
    .get((request, response) => {
      const [repo, run] = runIn(request, 'read');
      response.json(new CheckShapes(shapes, repo).run(run));
    })
    .patch(async (request, response) => {
      const [repo, run] = runIn(request, 'write');
      if (run.app !== 'adjutant')
        throw new ApiError(403, 'Invalid app_id - check run can only be modified by the GitHub App that created it.');
      await checks.update(repo, run, changesIn(request.body));
      response.json(new CheckShapes(shapes, repo).run(run));
    });

  router.get('/repos/:owner/:repo/commits/:ref/check-runs', async (request, response) => {
    const [repo, sha] = await commitIn(request, 'checks', 422);
    const { filter, check_name, status, app_id } = validated('CheckRun', runQuery, request.query);
    const runs = (filter === 'all' ? (repo.checkRuns ?? []).filter((run) => run.sha === sha) : latestRuns(repo, sha))
      .filter((run) => (check_name ?? run.name) === run.name && (status ?? run.status) === run.status)
      .filter(({ app }) => !app_id || CHECK_APPS[app].id === app_id)
      .sort((one, other) => other.id - one.id);
    const check_runs = pageOf(origin, request, response, runs).map((run) => new CheckShapes(shapes, repo).run(run));
    response.json({ total_count: runs.length, check_runs });
  });

  router.get('/repos/:owner/:repo/commits/:ref/check-suites', async (request, response) => {
    const [repo, sha] = await commitIn(request, 'checks', 422);
    const head_commit = new GitShapes(shapes, repo).briefCommit(await site.git(repo).details(sha));
    const oneOfEach = [...new Map(latestRuns(repo, sha).map((run) => [run.suiteId, run])).values()];
    const check_suites = pageOf(origin, request, response, oneOfEach).map((run) => ({
      ...new CheckShapes(shapes, repo).suite(run),
      ...{ head_commit, repository: shapes.repo(repo) },
    }));
    response.json({ total_count: oneOfEach.length, check_suites });
  });

  router.get('/repos/:owner/:repo/commits/:ref/status', async (request, response) => {
    const [repo, sha] = await commitIn(request, 'statuses', 404);
    const [latest, commit_url] = [latestStatuses(repo, sha), `${shapes.apiUrl(repo)}/commits/${sha}`];
    response.json({
      ...{ sha, state: combinedState(latest), total_count: latest.length, repository: shapes.repo(repo) },
      ...{ commit_url, url: `${commit_url}/status` },
      statuses: pageOf(origin, request, response, latest).map((status) => new CheckShapes(shapes, repo).status(status)),
    });
  });

  router.get('/repos/:owner/:repo/commits/:ref/statuses', async (request, response) => {
    const [repo, sha] = await commitIn(request, 'statuses', 404);
    const statuses = (repo.statuses ?? [])
      .filter((status) => status.sha === sha)
      .map((status) => ({ ...new CheckShapes(shapes, repo).status(status), creator: shapes.user(OTHER_BOT.login) }));
    sendPage(origin, request, response, statuses.reverse());
  });

  router.get('/repos/:owner/:repo/actions/jobs/:id', (request, response) => {
    const [repo, run] = jobIn(request);
    response.json(new CheckShapes(shapes, repo).job(run));
  });

  router.get('/repos/:owner/:repo/actions/jobs/:id/logs', (request, response) => {
    const [, run] = jobIn(request);
    response
      .status(302)
      .location(logAddress(site, found(run.conclusion && run)))
      .end();
  });

  return router;
}
