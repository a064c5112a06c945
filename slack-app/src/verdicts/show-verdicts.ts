import { BeginUpload, Findings, FindTask, idFrom, jobTurn, Refusal, reportNameOf } from '#contracts';
import { screenshotBlob, type Destination, type TaskView, type Verdict } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { notice } from '../cards/notices.js';
import { escaped } from '../cards/text.js';
import { reportCard } from '../cards/verdict.js';
import { uploads } from '../files/upload.js';
import { Uploader } from '../files/uploader.js';
import { Outbox } from '../outbox/outbox.js';
import { TaskCards } from '../tasks/task-cards.js';

const postIdOf = ({ jobId }: Verdict): string => idFrom('report', jobId);

async function draw(task: TaskView, verdict: Verdict, to: Destination, { get, texts }: Context): Promise<void> {
  const stored = verdict.findings && (await texts.find(verdict.findings));
  const findings = stored ? Findings.parse(JSON.parse(stored)) : undefined;
  await get(Outbox).show(postIdOf(verdict), to, reportCard(task, verdict, findings));
}

async function upload(task: TaskView, verdict: Verdict, to: Destination, { get, store }: Context): Promise<void> {
  const turnId = postIdOf(verdict);
  try {
    for (const [index, id] of (verdict.screenshots ?? []).entries()) {
      const name = `${reportNameOf(task, verdict)}-${index + 1}.png`;
      await store.run(uploads, new BeginUpload(turnId, { id }, `begin-${id}`));
      await get(Uploader).uploadOnce({ turnId, id, name, blob: screenshotBlob(task.projectId, id) }, to);
    }
  } catch (error) {
    // Any other failure is tried again.
    if (!(error instanceof Refusal)) throw error;
    const words = `A screenshot was not sent: ${escaped(error.message, 500)}. Report has them all.`;
    await get(Outbox).postOnce(idFrom('screenshots-failed', turnId), to, [notice(words)]);
  }
}

async function announce(
  { streamId, data: verdict }: Recorded<'task.verdict-reported'>,
  context: Context,
): Promise<void> {
  const { send, get } = context;
  const task = await send(new FindTask({ id: streamId }));
  const job = task?.jobs.find(({ jobId }) => jobId === verdict.jobId);
  if (!task || !job || task.deletedProject) return;
  const posted = await get(Outbox).find(postIdOf(verdict));
  const to = posted?.to ?? (await get(TaskCards).audienceOf(jobTurn(task, job, job.runIds.at(-1) ?? job.jobId)));
  await draw(task, verdict, to, context);
  await upload(task, verdict, to, context);
}

async function redraw({ streamId }: Recorded, context: Context): Promise<void> {
  const task = await context.send(new FindTask({ id: streamId }));
  if (!task?.verdict || task.deletedProject) return;
  const posted = await context.get(Outbox).find(postIdOf(task.verdict));
  if (posted) await draw(task, task.verdict, posted.to, context);
}

/** Puts each verdict's report and screenshots in its task's thread, and marks the report when it goes stale. */
export const showVerdicts = reactor('show-verdicts-in-threads', {
  'task.verdict-reported': announce,
  'task.landing-begun': redraw,
  'task.landing-ended': redraw,
  'task.head-moved': redraw,
  'task.pull-request-linked': redraw,
});
