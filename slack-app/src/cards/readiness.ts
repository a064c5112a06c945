import type { KnownBlock } from '@slack/types';
import { causesOf, CHECKS_UNREAD, checksLabel, CONFLICT_LABEL, isFinal, readinessOf, VERDICT_CHECK } from '#contracts';
import type { Feedback, Readiness, TaskSummary, TaskView } from '#contracts';
import { context, richText, span, type Text } from './blocks.js';
import { notice } from './notices.js';
import { escaped, oneLine } from './text.js';

const ICONS: Record<Readiness['checks'], string> = {
  expected: ':hourglass_flowing_sand:',
  running: ':hourglass_flowing_sand:',
  failed: ':x:',
  passed: ':white_check_mark:',
  none: ':heavy_minus_sign:',
};

type Watched = Pick<TaskSummary, 'status' | 'readiness' | 'pullRequest'>;

const current = (task: Watched): Readiness | undefined => (isFinal(task.status) ? undefined : readinessOf(task));

export function readinessFacts(task: Watched): string[] {
  const readiness = current(task);
  if (!readiness) return [];
  const { checks, partial, merge } = readiness;
  return [
    `${partial && checks !== 'failed' ? ':warning:' : ICONS[checks]} ${checksLabel(readiness)}`,
    ...(merge === 'conflict' ? [`:warning: ${CONFLICT_LABEL}`] : []),
  ];
}

export function readinessBlocks(task: TaskView): KnownBlock[] {
  const readiness = current(task);
  if (!readiness) return [];
  const { checks, names, partial } = readiness;
  const refused = task.verdictCheck?.refused;
  const named = `${checks === 'failed' ? 'Failed' : 'Running'}: ${oneLine(names.join(', '))}`;
  return [
    context(readinessFacts(task).join('  ·  ')),
    ...(names.length ? [richText({ lines: [[span(named)]] })] : []),
    ...(partial ? [context(CHECKS_UNREAD)] : []),
    ...(refused
      ? [context(`The verdict is not on GitHub as the check "${VERDICT_CHECK}". ${escaped(refused, 600)}`)]
      : []),
  ];
}

export const endingLine = ({ ending }: TaskView): string | undefined =>
  ending &&
  (ending.state === 'closed'
    ? 'Its pull request was closed without being merged.'
    : ending.mergedBy && `Merged by ${escaped(ending.mergedBy, 100)} on GitHub.`);

export function awaitingLine(task: TaskView): string | undefined {
  if (!task.awaiting || task.awaiting.overdue) return undefined;
  const checks = readinessOf(task)?.checks;
  const what = checks === 'passed' || checks === 'none' ? 'GitHub to say whether it merges' : 'its checks';
  return `Waiting for ${what}. It goes on by itself.`;
}

const feedbackFor = ({ feedback = [] }: TaskView, id: string): Feedback[] =>
  feedback.filter(({ jobId }) => jobId === id);

export function roundNews(task: TaskView, jobId: string): Text | undefined {
  const causes = causesOf(feedbackFor(task, jobId));
  return causes ? notice(`Task #${task.number} is back at work for ${causes} on its pull request.`) : undefined;
}

/** Why the engineer at work was sent. */
export function roundBlocks(task: TaskView): KnownBlock[] {
  const job = task.jobs.at(-1);
  if (!job || !['queued', 'working', 'waiting'].includes(job.status)) return [];
  const causes = causesOf(feedbackFor(task, job.jobId));
  return causes ? [context(`Back at work for ${causes}.`)] : [];
}
