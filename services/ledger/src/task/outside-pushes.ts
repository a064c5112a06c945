import { FindTask, isFinal, NoticeBranchMoved, Refusal } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { loadTask, lookAtPullRequest } from './load-task.js';

/** Only keeps the card true. A look that fails is not repeated, since done makes its own. */
export async function lookAgain(taskId: string, context: Context): Promise<void> {
  const task = await loadTask(taskId, context);
  if (isFinal(task.status)) return;
  await lookAtPullRequest(task, context, { unattended: true }).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
}

export const outsidePushProviders = [
  handler(NoticeBranchMoved, async ({ data }, context) => {
    const task = await context.send(new FindTask(data));
    if (task) await lookAgain(task.id, context);
    return {};
  }),

  reactor('look-at-heads-after-verdicts', {
    'task.verdict-reported': ({ streamId }, context) => lookAgain(streamId, context),
  }),
];
