import {
  asKnownOnGitHub,
  holdWords,
  isTestsOnly,
  reportPathOf,
  WAIT_LABELS,
  waitOf,
  type Job,
  type TaskView,
} from '#contracts';
import type { Caller } from './tool.js';
import { readinessReport } from './readiness-report.js';

const jobReport = (
  { kind, status, paused, reason, sha, invalidFile, missingSecrets }: Job,
  index: number,
  waitsFor: string,
): object => ({
  job: index + 1,
  kind,
  status: status !== 'waiting' ? status : paused ? 'paused at a daily cap' : waitsFor,
  reason,
  commit: sha,
  warning: invalidFile && `${invalidFile} is invalid, so this job has the project's settings alone.`,
  secretsWithNoValue: missingSecrets,
});

const reportOf = (task: TaskView, waitsFor: string): object => ({
  task: task.number,
  title: task.title,
  status: task.status,
  question: task.question,
  partOf: task.step && { plan: task.step.planNumber, step: task.step.stepId },
  held: task.held && `It ${holdWords(task.held)}.`,
  jobs: task.jobs.map((job, index) => jobReport(job, index, waitsFor)),
  pullRequest: task.pullRequest && { url: task.pullRequest.url, head: task.pullRequest.sha },
  ...readinessReport(task),
  verdict: task.verdict && {
    result: task.verdict.result,
    commit: task.verdict.sha,
    summary: task.verdict.summary,
    stale: task.verdictIsStale,
    testsOnly: isTestsOnly(task.verdict),
    report: reportPathOf(task, task.verdict),
  },
});

/** A task as a model reads it, without ids that mean nothing to it. */
export async function taskReport(
  task: TaskView,
  { turn, send }: Pick<Caller, 'send'> & Partial<Pick<Caller, 'turn'>>,
): Promise<object> {
  const known = turn?.github ? await asKnownOnGitHub(task, send) : task;
  return reportOf(known, WAIT_LABELS[(await waitOf(task, send)) ?? 'approval']);
}
