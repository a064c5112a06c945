import {
  asKnownOnGitHub,
  CloseCard,
  EndLanding,
  EndRun,
  EndStep,
  endTurn,
  FindApproval,
  hasHeardSlack,
  isClosed,
  isFinal,
  isJob,
  jobTurn,
  ListUncollected,
  messagesIn,
  NoteFailedPush,
  OpenCard,
  PROJECT_DELETED,
  queueTurn,
  ReleasePlace,
  RequestPlace,
  StartRun,
  tasksTouchedBy,
  WithdrawApproval,
  WITHHELD,
  type Job,
  type TaskView,
} from '#contracts';
import { reactor, Transcripts, type Context } from '#eventing';
import { endSteps, JOB_STOPPED } from '../task/end-steps.js';
import { loadTask } from '../task/load-task.js';
import { wakeCoordinator } from '../task/wake-coordinator.js';
import { callToRepeat, grantAmong } from './granted-calls.js';
import { jobPrompt } from './job-prompt.js';
import { RECOVERED } from './recovery-rules.js';
import { withSetupKnown } from './recovery.js';
import { stepPrompt } from './step-prompt.js';
import { whyUnpushed } from './unpushed.js';

const CLOSED = 'Its task was closed.';

async function loadJob(taskId: string, jobId: string, context: Context): Promise<{ task: TaskView; job: Job }> {
  const task = await loadTask(taskId, context);
  const job = task.jobs.find((candidate) => candidate.jobId === jobId);
  if (!job) throw new Error(`Task ${taskId} has no job ${jobId}`);
  return { task, job };
}

const withdrawAll = (approvalIds: string[], reason: string): WithdrawApproval[] =>
  approvalIds.map((id) => new WithdrawApproval(id, { reason }));

/** One reactor for all of a task's events, so that a place or a turn is never let go before it was asked for. */
export const runJobs = reactor('run-jobs', {
  'task.run-queued': ({ streamId: taskId, data: { projectId, runId, places, resumed } }) => [
    new RequestPlace(projectId, { runId, taskId, places, resumed }),
  ],

  'queue.place-granted': ({ data: { taskId, runId } }) => [new StartRun(taskId, { runId })],

  'task.run-started': async ({ streamId, data: { jobId, runId, notes } }, context) => {
    const { task, job } = await loadJob(streamId, jobId, context);
    const told = await Promise.all(
      notes.map(async (note) => (job.replies?.includes(note) ? context.texts.read(note) : note)),
    );
    const turn = jobTurn(task, job, runId);
    // A computer may have died before the session had stored the task.
    const knowsTask = isJob(turn.agent) && turn.agent.resumed && notes.length > 0 && !notes.includes(RECOVERED);
    const parts = knowsTask ? told : [await jobPrompt(task, job, context.texts), ...told];
    await context.texts.put(task.projectId, runId, parts.join('\n\n'));
    return [queueTurn({ ...turn, grant: await grantAmong(notes, task, context) })];
  },

  'lane.turn-ended': async ({ data: { turn, outcome } }, context) => {
    if (turn.agent.kind === 'coordinator') return endSteps(turn.agent.projectId, turn, outcome, context);
    if (!isJob(turn.agent)) return [];
    const uncollectedCards = await context.send(new ListUncollected({ turnId: turn.id }));
    const ending = { outcome: await withSetupKnown(turn, outcome, context), uncollectedCards };
    return [new EndRun(turn.agent.taskId, { jobId: turn.agent.jobId, runId: turn.id, ...ending })];
  },

  'task.run-ended': async ({ streamId, data: { projectId, jobId, runId } }, context) => {
    const { task, job } = await loadJob(streamId, jobId, context);
    // Only a stopped job's turn is still running here. For any other, ending it again changes nothing.
    return [endTurn(jobTurn(task, job, runId), { status: 'stopped' }), new ReleasePlace(projectId, { runId })];
  },

  'task.job-ended': async ({ streamId, data: { jobId, outcome } }, context) => {
    if (outcome.status !== 'stopped') return [];
    const { job } = await loadJob(streamId, jobId, context);
    const cards = await Promise.all(job.runIds.map((turnId) => context.send(new ListUncollected({ turnId }))));
    return withdrawAll(cards.flat(), JOB_STOPPED);
  },

  'task.status-changed': async ({ streamId, data: { status } }, context) =>
    isFinal(status) ? withdrawAll((await loadTask(streamId, context)).openCards, CLOSED) : [],

  'task.project-deleted': async ({ streamId }, context) =>
    withdrawAll((await loadTask(streamId, context)).openCards, PROJECT_DELETED),

  'task.step-due': async ({ streamId, data: { jobId, turnId } }, context) => {
    const task = await loadTask(streamId, context);
    // It changed hands since the step fell due.
    if (!task.openSteps.includes(turnId)) return [];
    if (isClosed(task.status) || task.held) return [new EndStep(streamId, { turnId, outcome: { status: 'stopped' } })];
    const job = task.jobs.find((candidate) => candidate.jobId === jobId);
    const lastRun = job?.runIds.at(-1);
    const transcript = job && lastRun ? await context.get(Transcripts).read(jobTurn(task, job, lastRun)) : [];
    const unread = await Promise.all((job?.steers ?? []).map(({ words }) => context.texts.read(words)));
    const prompt =
      task.issue && (await hasHeardSlack(task, context.send))
        ? stepPrompt(await asKnownOnGitHub(task, context.send), job, WITHHELD)
        : stepPrompt(task, job, messagesIn(transcript).at(-1), unread);
    return [await wakeCoordinator(task, turnId, prompt, context)];
  },
});

export const followCardsOnTasks = reactor('follow-cards-on-tasks', {
  'approval.requested': async ({ streamId: approvalId, data: { turn, action } }, context) => {
    for (const taskId of tasksTouchedBy(action)) {
      await context.send(new OpenCard(taskId, { approvalId }));
      // The card may have been asked for just as its task closed or its job stopped.
      const task = await loadTask(taskId, context);
      if (task.deletedProject) return withdrawAll([approvalId], PROJECT_DELETED);
      if (isFinal(task.status)) return withdrawAll([approvalId], CLOSED);
      const asker = task.jobs.find(({ runIds }) => runIds.includes(turn.id));
      if (asker?.status === 'stopped') return withdrawAll([approvalId], JOB_STOPPED);
    }
    return [];
  },

  'approval.closed': async ({ streamId: approvalId, data: { turn, taskIds, via, note, reply, quiet } }, { send }) => {
    const card = await send(new FindApproval({ id: approvalId }));
    const resume = isJob(turn.agent)
      ? { jobId: turn.agent.jobId, note, reply: callToRepeat(card) ?? reply }
      : undefined;
    const status = card?.status;
    const withdrawn = status === 'withdrawn';
    // A push that a pause caught on its way has a landing open, and may since have been taken back.
    if (status !== 'granted')
      for (const taskId of taskIds) await send(new EndLanding(taskId, { approvalId, landed: false, unanswered: true }));
    const reason = card && whyUnpushed(card);
    if (reason) for (const taskId of taskIds) await send(new NoteFailedPush(taskId, { reason }));
    const coordinator = turn.agent.kind === 'coordinator' ? (quiet ? 'stopped' : 'goes-on') : undefined;
    const closing = { approvalId, resume, collected: via === 'call', withdrawn, coordinator } as const;
    return taskIds.map((taskId) => new CloseCard(taskId, closing));
  },
});
