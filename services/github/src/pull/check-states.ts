import { z } from 'zod';
import { VERDICT_CHECK, type Check } from '#contracts';

const text = z.string().nullish();

export const CheckRun = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: text,
  external_id: text,
  app: z.object({ slug: text }).nullish(),
  output: z.object({ title: text, summary: text, text }).optional(),
});
export type CheckRun = z.infer<typeof CheckRun>;

export const CheckSuite = CheckRun.pick({ id: true, conclusion: true, app: true }).extend({ status: text });
export type CheckSuite = z.infer<typeof CheckSuite>;

export const isOfActions = ({ app }: Pick<CheckRun, 'app'>): boolean => app?.slug === 'github-actions';

export const CommitStatus = z.object({ id: z.number(), context: z.string(), state: z.string(), description: text });
export type CommitStatus = z.infer<typeof CommitStatus>;

/** By its app too, or any check could get itself ignored by taking the name. */
export const isVerdictRun = ({ name, app }: CheckRun, slug: string): boolean =>
  name === VERDICT_CHECK && app?.slug === slug;

function stateOfRun({ status, conclusion }: CheckRun): Check['state'] {
  // One that waits for a person's go-ahead has nothing for an engineer to fix.
  if (status !== 'completed' || conclusion === 'action_required') return 'running';
  return ['success', 'neutral', 'skipped'].includes(conclusion ?? '') ? 'passed' : 'failed';
}

/** Two workflows may each have a job of one name, so a later run hides only one that was called off. */
const wasReplaced = (run: CheckRun, all: CheckRun[]): boolean =>
  (run.conclusion === 'cancelled' || run.conclusion === 'stale') &&
  all.some(({ id, name, app }) => id > run.id && name === run.name && app?.slug === run.app?.slug);

/**
 * A job gets its check run only when its turn comes, so every run may be green, or none exist, while a workflow goes on.
 * Other apps' suites say nothing: GitHub queues one for each app, whether or not it ever reports.
 */
export function workflowsOf(suites: CheckSuite[], runs: CheckRun[]): Check[] {
  const [workflows, jobs] = [suites.filter(isOfActions), runs.filter(isOfActions)];
  const open = workflows.find(({ status, conclusion }) => status !== 'completed' || conclusion === 'action_required');
  const name = 'GitHub Actions';
  if (open) {
    return jobs.some((job) => stateOfRun(job) === 'running')
      ? []
      : [{ kind: 'workflow', id: open.id, name, state: 'running' }];
  }
  const broken = workflows.find(({ conclusion }) => conclusion === 'failure' || conclusion === 'startup_failure');
  return broken && !jobs.length ? [{ kind: 'workflow', id: broken.id, name, state: 'failed' }] : [];
}

export const checksOf = (runs: CheckRun[], statuses: CommitStatus[], slug: string): Check[] => [
  ...runs
    .filter((run) => !isVerdictRun(run, slug) && !wasReplaced(run, runs))
    .map((run): Check => ({ kind: 'run', id: run.id, name: run.name, state: stateOfRun(run) })),
  ...statuses.map(({ id, context: name, state }): Check => ({
    kind: 'status',
    id,
    name,
    state: state === 'success' ? 'passed' : state === 'pending' ? 'running' : 'failed',
  })),
];
