import type { Job, TaskView } from '#contracts';

const jobReport = ({ kind, status, paused, reason, sha, invalidFile }: Job, index: number): object => ({
  job: index + 1,
  kind,
  status: status !== 'waiting' ? status : paused ? 'paused at a daily cap' : 'waiting for approval',
  reason,
  commit: sha,
  warning: invalidFile && `${invalidFile} is invalid, so this job has the project's settings alone.`,
});

/** A task as a model reads it, without ids that mean nothing to it. */
export const taskReport = (task: TaskView): object => ({
  task: task.number,
  title: task.title,
  status: task.status,
  question: task.question,
  jobs: task.jobs.map(jobReport),
  pullRequest: task.pullRequest && { url: task.pullRequest.url, head: task.pullRequest.sha },
  verdict: task.verdict && {
    result: task.verdict.result,
    commit: task.verdict.sha,
    summary: task.verdict.summary,
    stale: task.verdictIsStale,
  },
});
