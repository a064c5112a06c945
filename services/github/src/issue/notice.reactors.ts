import { FindApproval, tasksTouchedBy, waitOf } from '#contracts';
import { FindHandoff, FindTask, RecordNotice, WantNotice, type HandoffOrigin, type Notice } from '#contracts';
import { reactor, type Context } from '#eventing';
import { logger } from '#platform';
import { isFinal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { issue, issueIdOf, keyOf } from './issue.js';
import { explanationText, statusText } from './notice-text.js';
import { keepComment } from './own-comments.js';

const log = logger('github');

function statusWanted(taskId: string, origin: HandoffOrigin | undefined): WantNotice[] {
  if (origin?.kind !== 'issue') return [];
  return [
    new WantNotice(issueIdOf(origin), { repo: origin.repo, issue: origin.issue, notice: { kind: 'status', taskId } }),
  ];
}

const refreshStatus = async ({ streamId: taskId }: { streamId: string }, { send }: Context): Promise<WantNotice[]> =>
  statusWanted(taskId, (await send(new FindHandoff({ taskId })))?.origin);

/** A pause changes what a task waits for, with no event of the task's own. */
async function refreshTouched({ streamId: id }: { streamId: string }, context: Context): Promise<WantNotice[]> {
  const card = await context.send(new FindApproval({ id }));
  const taskIds = card ? tasksTouchedBy(card.action) : [];
  return (await Promise.all(taskIds.map((streamId) => refreshStatus({ streamId }, context)))).flat();
}

export const reportTasksOnIssues = reactor('report-tasks-on-issues', {
  'handoff.made': ({ data }) => statusWanted(data.taskId, data.origin),
  'task.project-deleted': ({ streamId, data: { issue, cutShort } }) =>
    issue && cutShort ? statusWanted(streamId, { kind: 'issue', ...issue }) : [],
  'task.status-changed': refreshStatus,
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
  'approval.deferred': refreshTouched,
});

export const postNotices = reactor('post-issue-notices', {
  'issue.notice-wanted': async ({ streamId, data: { notice, ...address } }, context) => {
    const key = keyOf(notice);
    const text = await textOf(notice, context);
    if (!text) return [];
    const recorded = (await context.store.load(issue, streamId))?.posted[key];
    try {
      const commentId = await keepComment(context.get(GitHubApi), { ...address, key, text, commentId: recorded });
      return [new RecordNotice(streamId, { key, commentId })];
    } catch (error) {
      // A locked or deleted issue takes no comment, however often it is asked.
      if (!isFinal(error)) throw error;
      log.warn({ ...address, key }, error.message);
      return [];
    }
  },
});

/** A status is read as it is posted, so a late event never brings back an old one and a burst makes one edit. */
async function textOf(notice: Notice, { send, get }: Context): Promise<string | undefined> {
  if (notice.kind === 'explanation') return explanationText(notice.reason);
  const task = await send(new FindTask({ id: notice.taskId }));
  return task && statusText(task, await get(GitHubApi).slug(), await waitOf(task, send));
}
