import { z } from 'zod';
import { clip } from '#platform';
import { HOUR_MS } from '../state.js';
import { answerIn, found, Instant, MAX_PAGES, PAGE_SIZE, WebAddress, type Call, type Reading } from './reading.js';

const TOOL = 'actions_list';
const FAILED = ['failure', 'timed_out', 'startup_failure'];
/** Runs are listed by when they began. A job may take six hours, and follow another. */
const LOOK_BACK_MS = 12 * HOUR_MS;

const Run = z.object({
  id: z.number(),
  workflow_id: z.number(),
  name: z.string().nullish(),
  display_title: z.string().nullish(),
  event: z.string().nullish(),
  head_sha: z.string().nullish(),
  conclusion: z.string().nullish(),
  html_url: WebAddress.optional(),
  pull_requests: z.array(z.unknown()).nullish(),
  created_at: Instant,
  updated_at: Instant,
});
type Run = z.infer<typeof Run>;
const Page = z.object({ total_count: z.number(), workflow_runs: z.array(Run).nullish() });

/** Anyone can open a pull request from their fork's `main`. GitHub links no pull request to such a run. */
const isFromFork = ({ event, pull_requests }: Run): boolean =>
  Boolean(event?.startsWith('pull_request')) && !pull_requests?.length;

/** A run that was cancelled or skipped says nothing about the branch. */
const counts = (run: Run): boolean => ['success', ...FAILED].includes(run.conclusion ?? '') && !isFromFork(run);

/** How each workflow's latest run on the branch ended. `since` is when the branch was last read. */
export async function readCi(branch: string, fullName: string, since: string, call: Call): Promise<Reading> {
  const [owner, repo] = fullName.split('/');
  const asked = { method: 'list_workflow_runs', owner, repo, workflow_runs_filter: { branch, status: 'completed' } };
  const runs: Run[] = [];
  let hasMore = true;
  for (let page = 1; hasMore && page <= MAX_PAGES; page++) {
    const answer = answerIn(Page, TOOL, await call(TOOL, { ...asked, page, perPage: PAGE_SIZE }));
    const oldest = answer.workflow_runs?.at(-1);
    runs.push(...(answer.workflow_runs ?? []));
    hasMore = oldest !== undefined && runs.length < answer.total_count;
    if (oldest && Date.parse(oldest.created_at) < Date.parse(since) - LOOK_BACK_MS) break;
  }
  // A run that ends between two pages pushes another onto both.
  const distinct = [...new Map(runs.map((run) => [run.id, run])).values()];
  const oldestFirst = distinct.filter(counts).sort((a, b) => a.id - b.id);
  const failed = oldestFirst.filter(({ conclusion }) => conclusion !== 'success');
  const sightings = [...new Map(oldestFirst.map((run) => [run.workflow_id, run])).values()].map((run) => {
    const name = clip(run.name ?? 'a workflow', 60);
    const facts = [`Run ${run.id} ended in ${run.conclusion}.`, run.head_sha && `Commit: ${run.head_sha}`];
    return found({
      subject: `workflow ${run.workflow_id}`,
      version: [String(run.id), run.conclusion ?? ''],
      at: run.updated_at,
      isFine: run.conclusion === 'success',
      overtaken: failed
        .filter((one) => one !== run && one.workflow_id === run.workflow_id)
        .map((one) => one.updated_at),
      title: `CI failed on ${branch}: ${name}`,
      headline: run.display_title ? `${name}: ${run.display_title}` : name,
      detail: facts.filter(Boolean).join('\n'),
      url: run.html_url,
    });
  });
  return { sightings, partial: hasMore };
}
