import { z } from 'zod';
import { hasPassed, latestRuns, type CheckRun } from '../checks/state.js';
import { found } from '../errors.js';
import { CheckShapes } from '../rest/check-shapes.js';
import type { Json } from '../rest/shapes.js';
import type { Site } from '../site.js';
import type { Repo } from '../store.js';
import { IN_REPO, PAGED, pageOf, repoOf, tool } from './tools.js';

const jobsOf = ({ checkRuns = [] }: Repo): CheckRun[] => checkRuns.filter(({ app }) => app === 'actions');

/** A commit's jobs are one run of one workflow, and a job that runs again makes another attempt. Newest first. */
function workflowRuns(site: Site, repo: Repo): Json[] {
  const all = jobsOf(repo);
  const firsts = all.filter((job) => all.find(({ suiteId }) => suiteId === job.suiteId) === job);
  const runs = firsts.map(({ suiteId: id, sha, startedAt }, index) => {
    const tries = all.filter(({ suiteId }) => suiteId === id);
    const jobs = latestRuns({ checkRuns: tries }, sha);
    const isOver = jobs.every(({ conclusion }) => conclusion);
    return {
      ...{ id, name: 'CI', workflow_id: repo.id, run_number: index + 1, event: 'push', head_sha: sha },
      run_attempt: Math.max(...jobs.map(({ name }) => tries.filter((job) => job.name === name).length)),
      head_branch: tries.findLast(({ branch }) => branch)?.branch,
      status: isOver ? 'completed' : 'in_progress',
      conclusion: isOver ? (jobs.find((job) => !hasPassed(job))?.conclusion ?? 'success') : undefined,
      html_url: `${site.shapes.htmlUrl(repo)}/actions/runs/${id}`,
      ...{ created_at: startedAt, updated_at: tries.at(-1)?.completedAt ?? startedAt },
    };
  });
  return runs.reverse();
}

export const actionsTools = [
  tool({
    name: 'actions_list',
    toolset: 'actions',
    readOnly: true,
    description: 'List workflow runs, or the jobs of the run that resource_id names.',
    input: {
      method: z.enum(['list_workflow_runs', 'list_workflow_jobs']),
      ...IN_REPO,
      resource_id: z.string().optional(),
      workflow_runs_filter: z
        .object({ branch: z.string(), status: z.enum(['queued', 'in_progress', 'completed', 'requested', 'waiting']) })
        .partial()
        .default({}),
      ...PAGED,
    },
    run(input, caller) {
      const [repo, { branch, status }] = [repoOf(input, caller), input.workflow_runs_filter];
      if (input.method === 'list_workflow_jobs') {
        const jobs = jobsOf(repo).filter(({ suiteId }) => String(suiteId) === input.resource_id);
        found(jobs[0], '404 Not Found: resource_id names no workflow run');
        const shapes = new CheckShapes(caller.site.shapes, repo);
        return { jobs: { total_count: jobs.length, jobs: pageOf(jobs, input).map((job) => shapes.job(job)) } };
      }
      const runs = workflowRuns(caller.site, repo).filter(
        (run) => (!branch || run.head_branch === branch) && (!status || run.status === status),
      );
      return { total_count: runs.length, workflow_runs: pageOf(runs, input) };
    },
  }),

  tool({
    name: 'get_job_logs',
    toolset: 'actions',
    readOnly: true,
    description: "Read a job's log.",
    input: { ...IN_REPO, job_id: z.int() },
    run(input, caller) {
      const job = jobsOf(repoOf(input, caller)).find(({ id }) => id === input.job_id);
      return { job_id: input.job_id, logs_content: found(job, '404 Not Found: there is no such job').log ?? '' };
    },
  }),
];
