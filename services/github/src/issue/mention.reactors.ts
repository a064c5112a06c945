import { commentKeyOf, FindHandoff, idFrom, IsProjectRepo, MentionTask, Refusal, RouteComment } from '#contracts';
import { wasNeverWatched, WasProjectRepo, type ReceivedComment, type TaskView } from '#contracts';
import { reactor, type Context } from '#eventing';
import { isFinal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { PullLooks } from '../pull/look.js';
import { askerOf, type Asker } from './asker.js';
import { commandIn } from './commands.js';
import { discussionAbove } from './discussion.js';
import { issue, issueIdOf, wantNotice } from './issue.js';
import { lineAddressedTo } from './mention.js';
import { explanationText } from './notice-text.js';
import { CommentText, messageFrom, placeOfComment, type Mention } from './request.js';
import { runCommand } from './run-command.js';
import { showReceipt } from './show-receipt.js';
import { startTask } from './start-task.js';
import { takesMentions, taskHere } from './task-here.js';

// One wording for every cause, since a public issue should not tell who is a member.
const NOT_ALLOWED =
  'I take requests only from members of this project who have signed in to Adjutant with their GitHub account and can write to this repository.';
const DELETED = "This repository's project was deleted. To have me work here again, add it as a project in Slack.";

type Heard = Omit<Mention, 'discussion'> & { id: string; at: string };

export const answerMentions = reactor('answer-github-mentions', {
  'issue.comment-received': async ({ data, time }, context) => {
    const stored = await context.texts.find(data.text);
    // The text is deleted last, so without it the comment has been dealt with.
    if (stored === undefined) return;
    await answer(data, CommentText.parse(JSON.parse(stored)), new Date(time).toISOString(), context);
    await context.texts.delete(data.text);
  },
});

async function answer(comment: ReceivedComment, text: CommentText, at: string, context: Context): Promise<void> {
  const { send, get } = context;
  const { repo, author, kind } = comment;
  const hasProject = await send(new IsProjectRepo({ repo }));
  if (!hasProject && !(await send(new WasProjectRepo({ repo })))) return;
  const ask = lineAddressedTo(await get(GitHubApi).slug(), text.comment);
  if (ask === undefined) return;
  const place = placeOfComment(comment);
  const id = kind ? idFrom(issueIdOf(comment), commentKeyOf(comment)) : idFrom('github-comment', comment.commentId);
  let asker: Asker | undefined;
  try {
    if (!hasProject) throw new Refusal('project-deleted', DELETED);
    asker = await askerOf(comment, context);
    if (!asker) throw new Refusal('not-allowed', NOT_ALLOWED);
    await actOn({ comment, text, ask, id, at }, asker, context);
  } catch (error) {
    if (!isFinal(error)) throw error;
    if (!asker) {
      await send(wantNotice(place, { kind: 'explanation', githubId: author.id, reason: error.message }));
      return;
    }
    // A member hears of each refusal, but of the limit once a day, or the exchange would go on.
    const note =
      error.code === 'too-many-mentions'
        ? { id: idFrom(author.id, at.slice(0, 10)), text: `${error.message} Until then I act only on \`/stop\`.` }
        : { id, text: explanationText(error.message) };
    await send(wantNotice(place, { kind: 'note', ...note }));
  }
}

async function actOn(heard: Heard, asker: Asker, context: Context): Promise<void> {
  const { send, get } = context;
  const { comment, id, at } = heard;
  const place = placeOfComment(comment);
  const command = commandIn(heard.ask);
  let here = await taskHere(comment, asker, context);
  if (here && wasNeverWatched(here)) {
    // Its pull request may have been merged long ago, and then this asks for a new task.
    await get(PullLooks).lookAt(here.id);
    here = await taskHere(comment, asker, context);
  }
  const task = here && takesMentions(here) ? here : undefined;
  // The whole review becomes one round, which answers this comment with the others.
  if (!command && (comment.review || comment.kind === 'review') && task?.pullRequest?.number === comment.issue) {
    return showReceipt(get(GitHubApi), comment);
  }
  if (command) {
    // Before the limit is checked, since a stop must always work.
    const text = await runCommand(command, { task: here, asker }, context);
    await route(heard, undefined, context);
    await showReceipt(get(GitHubApi), comment);
    await send(wantNotice(place, { kind: 'note', id, text }));
    return;
  }
  const { taskId, after } = await route(heard, task, context);
  await showReceipt(get(GitHubApi), comment);
  const mention = { ...heard, discussion: await discussionAbove(get(GitHubApi), comment, after) };
  if (!taskId) return startTask(id, mention, asker, context);
  const message = messageFrom(mention, { withIssue: !task?.issue && !task?.mentionedIn });
  await send(new MentionTask({ taskId, messageId: id, by: asker.personId, place, at, message }));
}

/** The task that was chosen first, if any, and the last comment before this one that went to it. */
async function route(
  { comment, id, at }: Heard,
  task: TaskView | undefined,
  { send, store }: Context,
): Promise<{ taskId?: string; after?: number }> {
  const { commentId, kind, author } = comment;
  const issueId = issueIdOf(comment);
  const asked = { githubId: author.id, at };
  await send(new RouteComment(issueId, { commentId, kind, handoffId: id, taskId: task?.id, asked }));
  const received = (await store.load(issue, issueId))?.received ?? {};
  const { handoffId = id, taskId: chosen } = received[commentKeyOf(comment)] ?? {};
  // A route that an earlier release stored names the task's handoff.
  const taskId = handoffId === id ? chosen : (await send(new FindHandoff({ id: handoffId })))?.taskId;
  if (!taskId) return {};
  const first = (await send(new FindHandoff({ taskId })))?.id;
  const earlier = Object.values(received)
    .filter((one) => !kind && !one.kind && (one.taskId === taskId || one.handoffId === first))
    .flatMap((one) => (one.commentId && one.commentId < commentId ? [one.commentId] : []));
  return { taskId, after: Math.max(0, ...earlier) };
}
