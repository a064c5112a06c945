import { STAGE_LABELS, type TaskView, shortSha } from '#contracts';
import { silenceMentions } from '../api/silence-mentions.js';

export type TaskStatusView = Pick<
  TaskView,
  'number' | 'stage' | 'status' | 'question' | 'openCards' | 'pullRequest' | 'verdict' | 'verdictIsStale'
> &
  Partial<Pick<TaskView, 'jobs' | 'deletedProject'>>;

const VERDICTS = { pass: 'passed', issues: 'found problems in', blocked: 'could not check' };

/** Anyone who can see the issue reads this, so it names nobody and no channel. */
export function statusText(task: TaskStatusView, slug: string, { deferred = false } = {}): string {
  const { pullRequest, verdict, question } = task;
  const paragraphs = [`**Task ${task.number}: ${STAGE_LABELS[task.stage]}**`];
  if (task.deletedProject) paragraphs.push('Its project was deleted, so nobody works on it any more.');
  else if (deferred) paragraphs.push('Approved, and waiting for an admin to resume repo writing.');
  else if (task.openCards.length > 0) paragraphs.push('Waiting for an approval in Slack.');
  if (task.jobs?.some(({ status, paused }) => status === 'waiting' && paused)) {
    paragraphs.push("Paused at a daily cap, until the workspace's owner raises it in Slack or the day ends.");
  }
  if (task.status === 'needs_input' && question) {
    paragraphs.push(verbatim(question), `To answer, mention \`@${slug}\` in a new comment.`);
  }
  if (pullRequest) paragraphs.push(`Pull request: [#${pullRequest.number}](${pullRequest.url})`);
  if (verdict) {
    const since = task.verdictIsStale ? ' The branch has changed since.' : '';
    paragraphs.push(
      `The verifier ${VERDICTS[verdict.result]} ${shortSha(verdict.sha)}.${since}`,
      verbatim(verdict.summary),
    );
  }
  return paragraphs.join('\n\n');
}

export const explanationText = (reason: string): string =>
  `I did not act on that mention. ${silenceMentions(withoutSlackNames(reason))}`;

const withoutSlackNames = (text: string): string =>
  text.replace(/<[@!][^<>]+>/g, 'someone').replace(/<#[^<>]+>/g, 'a channel');

/** A model's words, in a fence they cannot close, so they make no link, image or mention. */
function verbatim(text: string): string {
  const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}text\n${silenceMentions(withoutSlackNames(text))}\n${fence}`;
}
