import { forkLimits, idFrom, Refusal } from '#contracts';
import type { AddJob, CloseCard, EndRun, Job, JobOutcome, ReportVerdict, Task, TaskEvent } from '#contracts';
import { isOutOfRounds, MAX_ROUNDS, wasAnswered } from '../follow-through/feedback.js';
import { ask, nextStep } from '../task/next-step.js';
import { isOutdated, openJobOf, refuseIfFinal, refuseIfHeld, toInProgress } from '../task/standing.js';
import { NEW_FILES } from '../orders/evolve-orders.js';
import { gaveUpAfter, mayRecover } from './recovery-rules.js';
import { steersTaken } from './steer-rules.js';

function queueRun({ projectId }: Task, { jobId, places }: AddJob['data'], earlierRuns: number): TaskEvent {
  const runId = idFrom('run', jobId, earlierRuns);
  return { type: 'task.run-queued', data: { jobId, runId, projectId, places, resumed: earlierRuns > 0 } };
}

const runEnded = ({ projectId }: Task, { jobId }: Job, runId: string, waitsOn: string[]): TaskEvent => ({
  type: 'task.run-ended',
  data: { jobId, runId, projectId, waitsOn },
});

function jobOnRun(task: Task, runId: string, status: Job['status']): Job | undefined {
  const job = openJobOf(task);
  return job?.status === status && job.runIds.at(-1) === runId ? job : undefined;
}

export function addJob(task: Task, { seen, ...job }: AddJob['data']): TaskEvent[] {
  if (task.jobs.some(({ jobId }) => jobId === job.jobId)) return [];
  refuseIfFinal(task);
  refuseIfHeld(task);
  // A job would run a stranger's code beside the project's secrets, and the app cannot write to a fork.
  if (task.startsFrom && !task.startsFrom.branch) {
    throw new Refusal('fork', `No job can work on this task. Tell the requester: ${forkLimits(task.startsFrom)}`);
  }
  if (task.status === 'done') {
    throw new Refusal('task-done', `Task #${task.number} is done. If a person wants more, set it in_progress first.`);
  }
  const open = openJobOf(task);
  if (open) {
    throw new Refusal(
      'job-open',
      `Task #${task.number} has one job at a time, and its ${open.kind} is ${open.status}.`,
    );
  }
  if (job.kind === 'engineer' && isOutOfRounds(task) && !wasAnswered(task)) {
    throw new Refusal(
      'rounds-spent',
      `Task #${task.number} has been back to work ${MAX_ROUNDS} times. Ask its requester whether it shall go on.`,
    );
  }
  if (job.kind === 'verifier' && !(task.pullRequest && job.sha)) {
    throw new Refusal('no-pull-request', `Task #${task.number} has no pull request to verify.`);
  }
  if (seen && (isOutdated(task, seen) || seen.sha !== task.pullRequest?.sha)) {
    throw new Refusal('head-unknown', `The pull request of task #${task.number} moved while it was read. Try again.`);
  }
  return [...toInProgress(task), { type: 'task.job-added', data: job }, queueRun(task, job, 0)];
}

export function startRun(task: Task, runId: string): TaskEvent[] {
  const job = jobOnRun(task, runId, 'queued');
  if (!job) return [];
  const { jobId, steers = [] } = job;
  const notes = [...job.notes, ...steers.map(({ words }) => words)];
  return [{ type: 'task.run-started', data: { jobId, runId, notes } }, ...steersTaken(jobId, steers)];
}

/** The end of a turn ends the job only when nothing is left for it to hear. */
export function endRun(task: Task, { runId, outcome, uncollectedCards }: EndRun['data']): TaskEvent[] {
  const job = jobOnRun(task, runId, 'working');
  if (!job) return [];
  const { jobId } = job;
  const waitsOn = [...new Set([...job.waitsOn, ...uncollectedCards])].filter((id) => !task.closedCards.includes(id));
  const ended = runEnded(task, job, runId, waitsOn);
  if (outcome.status === 'paused') {
    return [ended, { type: 'task.job-paused', data: { jobId, unstarted: outcome.unstarted ?? false } }];
  }
  const status = outcome.status === 'parked' ? 'finished' : outcome.status;

  // The ledger's own stops end the job first, so this one came from outside and nobody is acting on it.
  if (status === 'stopped') {
    const stopped: TaskEvent = { type: 'task.job-ended', data: { jobId, outcome: { status, reason: outcome.reason } } };
    return [ended, stopped, ask(`The ${job.kind} was stopped. How should the task go on?`)];
  }
  const again = queueRun(task, job, job.runIds.length);
  const parked: TaskEvent = { type: 'task.job-parked', data: { jobId } };
  if (mayRecover(job, outcome)) {
    const data = { jobId, attempt: (job.recoveries ?? 0) + 1, unstarted: outcome.unstarted ?? false };
    // With a card open it waits for the outcome, so that it never asks for the same push again.
    return [ended, { type: 'task.job-interrupted', data }, waitsOn.length ? parked : again];
  }
  // A later turn runs no set-up, so new files must not carry a job past a step that failed.
  if (job.notes.some((note) => status === 'finished' || note !== NEW_FILES)) return [ended, again];
  if (waitsOn.length) return [ended, parked];
  if (status === 'finished' && job.steers?.length) return [ended, again];
  const reason = outcome.lost && job.recoveries ? `${outcome.reason} ${gaveUpAfter(job.recoveries)}` : outcome.reason;
  return [ended, ...finishJob(task, job, { status, reason }), nextStep(task, jobId)];
}

export function resumeJob(task: Task, runId: string): TaskEvent[] {
  const job = jobOnRun(task, runId, 'waiting');
  return job?.paused ? [queueRun(task, job, job.runIds.length)] : [];
}

function finishJob({ verdict }: Task, { jobId, sha }: Job, outcome: JobOutcome): TaskEvent[] {
  const ended: TaskEvent = { type: 'task.job-ended', data: { jobId, outcome } };
  if (!sha || verdict?.jobId === jobId) return [ended];
  const summary = outcome.reason?.trim() || 'The verifier ended without a verdict.';
  return [{ type: 'task.verdict-reported', data: { jobId, sha, result: 'blocked', summary } }, ended];
}

export function stopJob(task: Task, reason?: string): TaskEvent[] {
  const job = openJobOf(task);
  if (!job) return [];
  const runId = job.status === 'waiting' ? undefined : job.runIds.at(-1);
  return [
    ...(runId ? [runEnded(task, job, runId, job.waitsOn)] : []),
    { type: 'task.job-ended', data: { jobId: job.jobId, outcome: { status: 'stopped', reason } } },
  ];
}

/** The commit comes from the job, so a verifier can vouch only for what it was sent to check. */
export function reportVerdict(task: Task, report: ReportVerdict['data']): TaskEvent[] {
  const job = openJobOf(task);
  if (job?.jobId !== report.jobId || !job.sha) {
    throw new Refusal('not-the-verifier', "Only the task's running verifier can report a verdict.");
  }
  if (task.verdict?.jobId === job.jobId) throw new Refusal('already-reported', 'You have already given your verdict.');
  return [{ type: 'task.verdict-reported', data: { ...report, sha: job.sha } }];
}

export function closeCard(task: Task, { approvalId, resume, collected }: CloseCard['data']): TaskEvent[] {
  const job = openJobOf(task);
  // A call can outlive its turn, and then what it collected never reached the job that waits for it.
  const heard = collected && !job?.waitsOn.includes(approvalId);
  if (!resume || heard || job?.jobId !== resume.jobId) return [{ type: 'task.card-closed', data: { approvalId } }];
  const closed: TaskEvent = { type: 'task.card-closed', data: { approvalId, resume } };
  return job.status === 'waiting' && !job.paused ? [closed, queueRun(task, job, job.runIds.length)] : [closed];
}
