import { z } from 'zod';
import {
  AnswerReviewPoint,
  FindTask,
  hasHeardSlack,
  idFrom,
  ListOpenReviews,
  Refusal,
  type TaskView,
} from '#contracts';
import { Mirrors } from '../git/mirrors.js';
import { branchRef, commitOf, isAncestor } from '../git/repository.js';
import { visible } from '../git/rules.js';
import { git } from '../git/run-git.js';
import { checkPullRequestForSecrets } from '../secrets/keep-out.js';
import { agentOf, tool, type Caller } from '../tools/tool.js';

const Answer = z.object({
  comment: z.string().min(1).max(100).describe('Its name in the review, such as comment-123.'),
  reply: z.string().trim().min(1).max(4000).describe('What you did, or why you did not. The reviewer reads it.'),
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,40}$/, 'must be a commit id')
    .optional()
    .describe('The pushed commit that makes the change. Leave it out if you changed nothing for this comment.'),
});

/** A commit that GitHub has on the task's branch, and that the reviewer had not seen. */
async function landed(
  named: string,
  task: TaskView,
  reviewed: string | undefined,
  caller: Caller,
): Promise<{ commit: string; subject: string }> {
  const { dir, refs } = await caller.get(Mirrors).open(task.repo);
  const head = refs.get(branchRef(task.branch));
  const sha = await commitOf(dir, named);
  // A branch or tag may have a name that looks like an id.
  if (!head || !sha?.startsWith(named) || !(await isAncestor(dir, sha, head))) {
    throw new Refusal('not-pushed', `Commit ${named} is not on ${task.branch} on GitHub. Answer once it is pushed.`);
  }
  if (reviewed && (await isAncestor(dir, sha, reviewed))) {
    throw new Refusal('already-reviewed', `The reviewer had already seen commit ${named}, so it is no answer.`);
  }
  const subject = await git(dir, ['show', '--no-patch', '--format=%s', sha]);
  return { commit: sha, subject: visible(subject.trim(), 200) };
}

export const answerReview = tool({
  name: 'answer_review',
  description:
    "Reply on GitHub to comments of a review of the task's pull request. Call it after your push has landed. " +
    'Each comment takes one reply, which cannot be changed.',
  input: z.object({ answers: z.array(Answer).min(1).max(100) }),
  isAvailable: async (turn, { send }) =>
    (await send(new ListOpenReviews({ taskId: agentOf(turn, 'engineer').taskId }))).length > 0,
  async run({ answers }, caller) {
    const { turn, callId, send, texts, get } = caller;
    const { taskId, projectId } = agentOf(turn, 'engineer');
    const task = await send(new FindTask({ id: taskId }));
    if (!task) throw new Refusal('gone', 'The task of this turn no longer exists.');
    const replies = answers.map(({ reply }) => reply);
    await checkPullRequestForSecrets(replies, { turn, repo: task.repo }, caller);
    if (answers.some(({ commit }) => commit)) await get(Mirrors).refresh(task.repo);

    const open = await send(new ListOpenReviews({ taskId }));
    const keptInSlack = await hasHeardSlack(task, send);
    const outcomes: string[] = [];
    for (const [index, { comment: key, reply, commit: named }] of answers.entries()) {
      try {
        const review = open.find(({ points }) => points.some((point) => point.key === key));
        if (!review) throw new Refusal('not-open', 'No such comment waits for an answer. It may have one already.');
        const change = named ? await landed(named, task, review.sha, caller) : {};
        const id = idFrom('review-answer', callId, index);
        const words = await texts.put(projectId, id, reply);
        await send(new AnswerReviewPoint(taskId, { key, words, ...change, keptInSlack }, id));
        outcomes.push(`${key}: answered.`);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        outcomes.push(`${key}: NOT answered. ${error.message}`);
      }
    }
    return outcomes.join('\n');
  },
});
