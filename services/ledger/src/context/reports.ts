import { CONTEXT_LIMITS, idFrom, isTestsOnly, RecordContextFile } from '#contracts';
import { reportPathOf, screenshotBlob, type TaskView, type Verdict } from '#contracts';
import { Blobs, reactor, SetupSteps, type Context } from '#eventing';
import { clip } from '#platform';
import { loadTask } from '../task/load-task.js';
import { fileIdOf, sharedContext } from './shared-context.js';

const indented = (text: string): string => text.replace(/^/gm, '    ');

/** For a verifier that never got as far as a report. */
async function setupLog(task: TaskView, { jobId }: Verdict, { get }: Context): Promise<string[]> {
  const job = task.jobs.find((one) => one.jobId === jobId);
  const steps = job ? await get(SetupSteps).ofJob(task.projectId, job) : [];
  return steps
    .filter(({ state }) => state === 'failed' || state === 'interrupted')
    .flatMap(({ name, command, log }) => [`## Set-up: ${name}`, indented(`$ ${command}\n${log}`)]);
}

async function bodyOf(task: TaskView, verdict: Verdict, context: Context): Promise<string> {
  const parts = [
    `# Task #${task.number}: ${verdict.result}${isTestsOnly(verdict) ? ' · tests only' : ''}`,
    `Commit \`${verdict.sha}\` of the branch \`${task.branch}\`, in ${task.pullRequest?.url}`,
    verdict.summary.replace(/^/gm, '> '),
    ...(verdict.report ? [await context.texts.read(verdict.report)] : await setupLog(task, verdict, context)),
  ];
  return clip(parts.join('\n\n'), 3 * CONTEXT_LIMITS.characters);
}

export const fileReports = reactor('file-reports-of-verifiers', {
  'task.verdict-reported': async ({ id, streamId: taskId, data: verdict }, context) => {
    const { store, texts } = context;
    const task = await loadTask(taskId, context);
    if (task.deletedProject) return;
    const { projectId } = task;
    const path = reportPathOf(task, verdict);
    const body = await bodyOf(task, verdict, context);
    const file = {
      fileId: fileIdOf(projectId, path),
      text: await texts.put(projectId, idFrom('report', id), JSON.stringify({ path, body })),
      at: new Date().toISOString(),
      author: 'verifier',
      verdict: { taskId, jobId: verdict.jobId, sha: verdict.sha, screenshots: verdict.screenshots ?? [] },
      basedOn: 0,
    } as const;
    await store.run(sharedContext, new RecordContextFile(projectId, file, idFrom('report', id)));
  },

  'context.file-deleted': async ({ streamId, data: { screenshots = [] } }, { get }) => {
    for (const id of screenshots) await get(Blobs).delete(screenshotBlob(streamId, id));
  },
});
