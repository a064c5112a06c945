import {
  checksLabel,
  CONFLICT_LABEL,
  isFinal,
  readinessOf,
  STAGE_LABELS,
  type TaskView,
  type TaskWait,
  shortSha,
} from '#contracts';
import { safeForGitHub, verbatim } from '../api/safe-text.js';

export type TaskStatusView = Pick<
  TaskView,
  'number' | 'stage' | 'status' | 'openCards' | 'pullRequest' | 'verdict' | 'verdictIsStale'
> &
  Partial<Pick<TaskView, 'jobs' | 'deletedProject' | 'halted' | 'readiness' | 'ending'>>;

const VERDICTS = { pass: 'passed', issues: 'found problems in', blocked: 'could not check' };

const WAITS: Record<TaskWait, string> = {
  approval: 'Waiting for an approval in Slack.',
  answer: 'Waiting for an answer in Slack.',
  'take-over': "Waiting for a person to take over the agent's screen, as asked in Slack.",
  'hand-back': "Waiting while a person has control of the agent's screen.",
  resume: 'Approved, and waiting for an admin to resume repo writing.',
};

/** Anyone who can see the issue reads this, so it names nobody and no channel. */
export function statusText(
  task: TaskStatusView,
  slug: string,
  wait: TaskWait = 'approval',
  { heardSlack = false, names = [] }: { heardSlack?: boolean; names?: string[] } = {},
): string {
  const { pullRequest, verdict } = task;
  const paragraphs = [`**Task ${task.number}: ${STAGE_LABELS[task.stage]}**`];
  if (task.deletedProject) paragraphs.push('Its project was deleted, so nobody works on it any more.');
  else if (task.openCards.length > 0) paragraphs.push(WAITS[wait]);
  if (task.jobs?.some(({ status, paused }) => status === 'waiting' && paused)) {
    paragraphs.push("Paused at a daily cap, until the workspace's owner raises it in Slack or the day ends.");
  }
  if (task.halted) paragraphs.push(`Stopped. To carry it on, mention \`@${slug}\` in a new comment.`);
  else if (task.status === 'needs_input') paragraphs.push(`It waits for an answer. ${howToAnswer(slug)}`);
  if (pullRequest) paragraphs.push(`Pull request: [#${pullRequest.number}](${pullRequest.url})`);
  if (task.ending)
    paragraphs.push(task.ending.state === 'merged' ? 'It was merged.' : 'It was closed without merging.');
  const readiness = isFinal(task.status) ? undefined : readinessOf(task);
  if (readiness)
    paragraphs.push(`${checksLabel(readiness)}.${readiness.merge === 'conflict' ? ` ${CONFLICT_LABEL}.` : ''}`);
  if (verdict) {
    const since = task.verdictIsStale ? ' The branch has changed since.' : '';
    paragraphs.push(
      `The verifier ${VERDICTS[verdict.result]} ${shortSha(verdict.sha)}.${since}`,
      ...(heardSlack ? [] : [verbatim(verdict.summary, names)]),
    );
  }
  return paragraphs.join('\n\n');
}

export const howToAnswer = (slug: string): string => `To answer, mention \`@${slug}\` in a new comment.`;

export const explanationText = (reason: string): string => `I did not act on that mention. ${safeForGitHub(reason)}`;
