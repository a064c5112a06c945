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
