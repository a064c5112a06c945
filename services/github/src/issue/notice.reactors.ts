import { FindApproval, FindHandoff, FindTask, idFrom, ListSlackNames, RecordNotice, tasksTouchedBy } from '#contracts';
import type { IssueAddress, Notice, WantNotice } from '#contracts';
import { reactor, type Context } from '#eventing';
import { logger } from '#platform';
import { isFinal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { answerParts } from './answer-text.js';
import { issue, keyOf, wantNotice } from './issue.js';
import { explanationText, howToAnswer } from './notice-text.js';
import { keepComment } from './own-comments.js';
import { readStatus } from './read-status.js';

const log = logger('github');

const statusWanted = (taskId: string, { repo, issue }: IssueAddress): WantNotice =>
  wantNotice({ repo, issue }, { kind: 'status', taskId });

/** On the issue where it was asked for, and on its pull request once it has been mentioned there. */
async function refreshStatus({ streamId: taskId }: { streamId: string }, { send }: Context): Promise<WantNotice[]> {
  const handoff = await send(new FindHandoff({ taskId }));
  const task = handoff?.task ?? (await send(new FindTask({ id: taskId })));
  const places = [...(handoff?.origin.kind === 'issue' ? [handoff.origin] : []), ...(task?.mentionedIn ?? [])];
  return [...new Map(places.map((place) => [place.issue, statusWanted(taskId, place)])).values()];
}

/** A pause changes what a task waits for, with no event of the task's own. */
async function refreshTouched({ streamId: id }: { streamId: string }, context: Context): Promise<WantNotice[]> {
  const card = await context.send(new FindApproval({ id }));
  const taskIds = card ? tasksTouchedBy(card.action) : [];
  return (await Promise.all(taskIds.map((streamId) => refreshStatus({ streamId }, context)))).flat();
}

export const reportTasksOnIssues = reactor('report-tasks-on-issues', {
  'handoff.made': ({ data }, context) => refreshStatus({ streamId: data.taskId }, context),
  'task.project-deleted': ({ streamId, data: { issue, cutShort } }) =>
    issue && cutShort ? [statusWanted(streamId, issue)] : [],
  'task.status-changed': refreshStatus,
  'task.mentioned': refreshStatus,
  'task.job-added': refreshStatus,
  'task.job-paused': refreshStatus,
  'task.run-queued': refreshStatus,
  'task.job-ended': refreshStatus,
  'task.card-opened': refreshStatus,
  'task.card-closed': refreshStatus,
  'task.landing-begun': refreshStatus,
  'task.landing-ended': refreshStatus,
  'task.pull-request-linked': refreshStatus,
  'task.head-moved': refreshStatus,
  'task.verdict-reported': refreshStatus,
  'task.readiness-changed': refreshStatus,
  'task.checks-awaited': refreshStatus,
  'task.sent-back': refreshStatus,
  'approval.deferred': refreshTouched,
});

export const postNotices = reactor('post-issue-notices', {
  'issue.notice-wanted': async ({ id, streamId, data: { notice, ...place } }, context) => {
    try {
      for (const [index, text] of (await commentsFor(notice, context)).entries()) {
        const key = index ? `${keyOf(notice)}-${index + 1}` : keyOf(notice);
        const recorded = (await context.store.load(issue, streamId))?.posted[key];
        // These are said once, even if someone has deleted the comment since.
        if (recorded && notice.kind !== 'status' && notice.kind !== 'answer') continue;
        const commentId = await keepComment(context.get(GitHubApi), { ...place, key, text, commentId: recorded });
        await context.send(new RecordNotice(streamId, { key, commentId }, idFrom(id, key, commentId)));
      }
    } catch (error) {
      // A locked or deleted issue takes no comment, however often it is asked.
      if (!isFinal(error)) throw error;
      log.warn({ ...place, key: keyOf(notice) }, error.message);
    }
  },
});

/** A status is read as it is posted, so a late event never brings back an old one and a burst makes one edit. */
async function commentsFor(notice: Notice, context: Context): Promise<string[]> {
  const { send, get, texts } = context;
  if (notice.kind === 'explanation') return [explanationText(notice.reason)];
  if (notice.kind === 'note') return [notice.text];
  if (notice.kind === 'status') {
    const task = await send(new FindTask({ id: notice.taskId }));
    return task ? [await readStatus(task, context)] : [];
  }
  const parts = answerParts((await texts.find(notice.text)) ?? '', await send(new ListSlackNames({})));
  const slug = await get(GitHubApi).slug();
  return notice.kind === 'question' ? parts.map((part) => `${part}\n\n${howToAnswer(slug)}`) : parts;
}
