import {
  EndReviewRound,
  FindTask,
  idFrom,
  ListOpenReviews,
  ListSlackNames,
  RecordReviewReply,
  SendBack,
} from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { logger } from '#platform';
import { isFinal, isRefusal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { answerParts } from '../issue/answer-text.js';
import { keepComment } from '../issue/own-comments.js';
import { answerText, silenceText } from './reply-text.js';
import { openReviewsOf, reviews } from './reviews.js';
import { endOfRound, engineerOn, feedbackKeyOf } from './rounds.js';

const log = logger('github');

async function endRounds(
  { streamId: taskId }: { streamId: string },
  { store, send }: Context,
): Promise<EndReviewRound[]> {
  const open = openReviewsOf(await store.load(reviews, taskId));
  const task = open.length ? await send(new FindTask({ id: taskId })) : undefined;
  return open.flatMap(({ reviewId }) => {
    const why = task && endOfRound(task, reviewId);
    return why ? [new EndReviewRound(taskId, { reviewId, why }, idFrom('end-round', reviewId))] : [];
  });
}

export const runReviewRounds = reactor('run-review-rounds', {
  'reviews.received': async (event, context) => {
    const { reviewId, note } = event.data;
    try {
      await context.send(new SendBack(event.streamId, { key: feedbackKeyOf(reviewId), cause: 'review', note }));
      return [];
    } catch (error) {
      if (!isRefusal(error, 'task-closed')) throw error;
      return endRounds(event, context);
    }
  },
  'task.job-ended': endRounds,
  'task.status-changed': endRounds,
  'task.marked-done': endRounds,
  'task.project-deleted': endRounds,
});

async function reply(taskId: string, key: string, text: string, { store, send, get }: Context): Promise<void> {
  const state = await store.load(reviews, taskId);
  const review = state?.received.find(({ points }) => points.some((point) => point.key === key));
  if (!review || state?.posted.includes(key)) return;
  const { repo, pullRequest: issue, points, login } = review;
  const threadId = points.find((point) => point.key === key)?.threadId;
  try {
    const commentId = await keepComment(get(GitHubApi), {
      ...{ repo, issue, threadId, key: `reply-${key}` },
      text: threadId ? text : `On the review by ${login}: ${text}`,
    });
    await send(new RecordReviewReply(taskId, { key, commentId }, idFrom('review-reply', key)));
  } catch (error) {
    // A deleted comment or a locked pull request takes no reply, however often it is asked.
    if (!isFinal(error)) throw error;
    log.warn({ repo, issue, key }, error.message);
  }
}

export const replyToReviews = reactor('reply-to-reviews', {
  'reviews.answered': async ({ streamId, data: { key, words, commit, subject = '', keptInSlack } }, context) => {
    // A commit's subject was approved, and is on GitHub already. The words are gone if the project has been deleted.
    const said = keptInSlack ? subject : ((await context.texts.find(words)) ?? subject);
    const names = await context.send(new ListSlackNames({}));
    await reply(streamId, key, answerText(answerParts(said, names).join('\n\n'), commit, keptInSlack), context);
  },

  'reviews.round-ended': async ({ streamId, data: { reviewId, why, unanswered } }, context) => {
    if (!unanswered.length) return;
    const task = await context.send(new FindTask({ id: streamId }));
    const head = task && engineerOn(task, reviewId)?.pushed ? task.pullRequest?.sha : undefined;
    const text = silenceText(why, head, await context.get(GitHubApi).slug());
    for (const key of unanswered) await reply(streamId, key, text, context);
  },
});

export const listOpenReviews = handler(ListOpenReviews, async ({ data: { taskId } }, { store }) =>
  openReviewsOf(await store.load(reviews, taskId)),
);
