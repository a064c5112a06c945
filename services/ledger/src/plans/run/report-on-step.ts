import { FindPlan, FindTask, jobTurn, messagesIn, ReportOnStep } from '#contracts';
import type { Attempt, AttemptReport, TaskView } from '#contracts';
import { handler, Transcripts, type Context } from '#eventing';
import { clip } from '#platform';

const MAX_SUMMARY = 4000;

/** A turn that only waited for a card, or was stopped, may have said nothing. */
async function summaryOf(task: TaskView, { get }: Context): Promise<string | undefined> {
  const engineers = task.jobs.filter(({ kind }) => kind === 'engineer');
  const turns = engineers.flatMap((job) => job.runIds.map((runId) => jobTurn(task, job, runId)));
  for (const turn of turns.reverse()) {
    const words = messagesIn(await get(Transcripts).read(turn)).at(-1);
    if (words) return clip(words, MAX_SUMMARY);
  }
  return undefined;
}

export async function reportOn(attempt: Attempt, context: Context): Promise<AttemptReport> {
  const task = attempt.taskId ? await context.send(new FindTask({ id: attempt.taskId })) : undefined;
  return { ...attempt, task, summary: task && (await summaryOf(task, context)) };
}

export const reportOnStep = handler(ReportOnStep, async ({ data: { planId, stepId } }, context) => {
  const plan = await context.send(new FindPlan({ id: planId }));
  const step = [...(plan?.steps ?? []), ...(plan?.removed ?? [])].find(({ id }) => id === stepId);
  return Promise.all((step?.attempts ?? []).map((attempt) => reportOn(attempt, context)));
});
