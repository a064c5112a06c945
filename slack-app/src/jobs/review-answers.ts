import { FindTask, idFrom, jobTurn } from '#contracts';
import { reactor } from '#eventing';
import { replyCard } from '../cards/notices.js';
import { Outbox } from '../outbox/outbox.js';
import { partsOf } from '../replies/markdown.js';
import { voiceOf } from '../replies/speaker.js';
import { TaskCards } from '../tasks/task-cards.js';

/** An answer that may hold words from Slack is shown here, and its reply on GitHub says so. */
export const showReviewAnswers = reactor('show-review-answers', {
  'reviews.answered': async ({ streamId, data: { key, words, keptInSlack } }, context) => {
    if (!keptInSlack) return;
    const [task, said] = await Promise.all([context.send(new FindTask({ id: streamId })), context.texts.find(words)]);
    const job = task?.jobs.findLast(({ kind }) => kind === 'engineer');
    if (!task?.pullRequest || !job || !said || task.deletedProject) return;
    const turn = jobTurn(task, job, job.runIds.at(-1) ?? job.jobId);
    const to = { ...(await context.get(TaskCards).audienceOf(turn)), ...(await voiceOf(turn.agent, context)) };
    const anchor = key.replace('comment-', 'discussion_r').replace('review-', 'pullrequestreview-');
    const text = `On [this review comment](${task.pullRequest.url}#${anchor}):\n\n${said}`;
    for (const [index, part] of partsOf(text).entries()) {
      await context.get(Outbox).postOnce(idFrom('review-answer', streamId, key, index), to, replyCard(part));
    }
  },
});
