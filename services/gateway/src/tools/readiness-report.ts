import { checksLabel, fenceUntrusted, isFinal, readinessOf, type TaskSummary, type TaskView } from '#contracts';

type Watched = Pick<TaskSummary, 'status' | 'pullRequest' | 'readiness'>;

export function checksReport(task: Watched): object {
  const readiness = isFinal(task.status) ? undefined : readinessOf(task);
  return readiness ? { checks: checksLabel(readiness), conflict: readiness.merge === 'conflict' || undefined } : {};
}

export function readinessReport(task: TaskView): object {
  const names = isFinal(task.status) ? undefined : readinessOf(task)?.names;
  return {
    ...checksReport(task),
    whichChecks: names?.length ? fenceUntrusted("the checks' names", names.join('\n')) : undefined,
    waiting: task.awaiting && 'For GitHub. The task goes on by itself, so end your turn. It is not done yet.',
    pullRequestWas: task.ending?.state,
  };
}
