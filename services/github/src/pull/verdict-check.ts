import { z } from 'zod';
import { FindTask, hasHeardSlack, ListSlackNames, RecordVerdictCheck, shortSha, VERDICT_CHECK } from '#contracts';
import type { TaskView, Verdict } from '#contracts';
import { reactor, type Context } from '#eventing';
import { clip } from '#platform';
import { isFinal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { verbatim } from '../api/safe-text.js';
import { isVerdictRun } from './check-states.js';
import { lacksPermission, runsOf } from './checks.js';

const TITLES = { pass: 'Passed', issues: 'Found problems', blocked: 'Could not check' };
const NO_PERMISSION = 'The GitHub App lacks write access to Checks.';

async function summaryOf(task: TaskView, { sha, summary }: Verdict, { send }: Context): Promise<string> {
  const line = `An independent verifier was sent to check ${shortSha(sha)} for task ${task.number}.`;
  if (await hasHeardSlack(task, send)) return `${line} Its report is with the task.`;
  return `${line}\n\n${verbatim(summary, await send(new ListSlackNames({})))}`;
}

/** Looks first, since an earlier attempt may have got through unanswered. */
async function publish(task: TaskView, verdict: Verdict, context: Context): Promise<void> {
  const github = context.get(GitHubApi);
  const { jobId, sha, result } = verdict;
  const slug = await github.slug();
  const runs = await runsOf(github, task.repo, sha, { check_name: VERDICT_CHECK, filter: 'all' });
  if (runs.some((run) => isVerdictRun(run, slug) && run.external_id === jobId)) return;
  await github.call(task.repo, 'POST /check-runs', z.unknown(), {
    name: VERDICT_CHECK,
    head_sha: sha,
    external_id: jobId,
    status: 'completed',
    // Branch protection lets a neutral check through, so a verifier that could not check fails too.
    conclusion: result === 'pass' ? 'success' : 'failure',
    output: { title: TITLES[result], summary: await summaryOf(task, verdict, context) },
  });
}

export const publishVerdicts = reactor('publish-verdicts-as-check-runs', {
  'task.verdict-reported': async ({ streamId: id, data: verdict }, context) => {
    const task = await context.send(new FindTask({ id }));
    if (!task || task.deletedProject) return [];
    const refused = await publish(task, verdict, context).then(
      () => undefined,
      (error: unknown) => {
        if (!isFinal(error)) throw error;
        const why = clip(error.message, 500);
        return lacksPermission(error) ? NO_PERMISSION : why;
      },
    );
    return [new RecordVerdictCheck(id, { jobId: verdict.jobId, sha: verdict.sha, refused })];
  },
});
