import { GO_ON, isClosed, type Job, type Task, type TaskEvent } from '#contracts';
import { evolveFollowThrough } from '../follow-through/evolve-follow-through.js';
import { afterInterruption } from '../job/recovery-rules.js';
import { evolveOnGitHub } from '../mention/evolve-on-github.js';
import { evolveOrders, withNewCard } from '../orders/evolve-orders.js';
import { evolveHold, NOT_HELD } from '../plans/run/evolve-hold.js';
import { openJobOf } from './standing.js';

const STEPS_KEPT = 5;

const without = (ids: string[], gone: string): string[] => ids.filter((id) => id !== gone);

const overtake = (task: Task): Task => ({
  ...task,
  jobs: task.jobs.map((job) => (job.kind === 'verifier' ? { ...job, overtaken: true } : job)),
});

export function evolveTask(task: Task | undefined, event: TaskEvent): Task | undefined {
  const next = evolveWork(task, event);
  return task && next ? evolveFollowThrough(next, event, task) : next;
}

function evolveWork(task: Task | undefined, event: TaskEvent): Task | undefined {
  const { type, data } = event;
  if (type === 'task.opened') {
    const { detail, automaticSteps = 0, ...opening } = data;
    const nothingYet = { jobs: [], openCards: [], closedCards: [], openLandings: [], openSteps: [] };
    return { ...opening, ...nothingYet, details: [detail], status: 'open', landingsBegun: 0, automaticSteps };
  }
  if (!task) return undefined;

  const withJob = (jobId: string, change: (job: Job) => Partial<Job>): Task => ({
    ...task,
    jobs: task.jobs.map((job) => (job.jobId === jobId ? { ...job, ...change(job) } : job)),
  });
  const withHead = (sha: string | undefined): Task =>
    sha && task.pullRequest ? { ...task, pullRequest: { ...task.pullRequest, sha } } : task;

  switch (type) {
    case 'task.detail-added':
      return { ...task, details: [...task.details, data.detail] };
    case 'task.retitled':
      return { ...task, title: data.title };
    case 'task.status-changed':
      return {
        ...task,
        status: data.status,
        question: data.question,
        halted: undefined,
        revisitAt: undefined,
        ...(isClosed(data.status) ? { priority: undefined, ...NOT_HELD } : { override: undefined }),
      };
    case 'task.project-deleted':
      return {
        ...task,
        ...NOT_HELD,
        deletedProject: data.project,
        status: data.cutShort ? 'abandoned' : task.status,
        question: undefined,
      };
    case 'task.answered':
      return task.issue ? { ...task, toldInSlack: true } : task;
    case 'task.sent-back':
    case 'task.readiness-changed':
    case 'task.checks-awaited':
    case 'task.checks-settled':
    case 'task.pull-request-ended':
    case 'task.verdict-published':
      return task;
    case 'task.joined':
      return { ...task, followers: [...(task.followers ?? []), data] };
    case 'task.revisit-set':
      return { ...task, revisitAt: data.revisitAt };
    case 'task.job-added':
      return { ...task, jobs: [...task.jobs, { ...data, status: 'queued', runIds: [], notes: [], waitsOn: [] }] };
    case 'task.run-queued':
      return withJob(data.jobId, ({ runIds }) => ({
        status: 'queued',
        paused: undefined,
        runIds: [...runIds, data.runId],
      }));
    case 'task.run-started':
      return withJob(data.jobId, () => ({ status: 'working', notes: [], told: data.notes }));
    case 'task.run-ended':
      return withJob(data.jobId, () => ({ waitsOn: data.waitsOn }));
    case 'task.job-parked':
      return withJob(data.jobId, () => ({ status: 'waiting' }));
    case 'task.job-paused':
      return withJob(data.jobId, ({ notes, told = [], runIds, falseStarts = 0 }) => ({
        status: 'waiting',
        paused: true,
        notes: [...(data.unstarted ? told : [GO_ON]), ...notes],
        falseStarts: data.unstarted && runIds.length === falseStarts + 1 ? runIds.length : falseStarts,
      }));
    case 'task.job-interrupted':
      return withJob(data.jobId, (job) => afterInterruption(job, data.unstarted));
    case 'task.steer-added':
      return withJob(data.jobId, ({ steers = [], replies = [] }) => ({
        steered: true,
        steers: [...steers, data.steer],
        replies: [...replies, data.steer.words],
      }));
    case 'task.steer-taken':
      return withJob(data.jobId, ({ steers }) => ({ steers: steers?.filter(({ id }) => id !== data.steer.id) }));
    case 'task.job-ended':
      return withJob(data.jobId, () => data.outcome);
    case 'task.verdict-reported':
      return { ...task, verdict: data };
    case 'task.card-opened':
      return { ...task, openCards: [...task.openCards, data.approvalId] };
    case 'task.card-closed': {
      const { approvalId, resume } = data;
      const told = resume
        ? withJob(resume.jobId, (job) => ({
            notes: [...job.notes, resume.note, ...(resume.reply ? [resume.reply] : [])],
            ...(resume.reply && { replies: [...(job.replies ?? []), resume.reply] }),
            waitsOn: without(job.waitsOn, approvalId),
          }))
        : task;
      return {
        ...told,
        openCards: without(task.openCards, approvalId),
        closedCards: [...task.closedCards, approvalId],
      };
    }
    case 'task.landing-begun':
      return { ...task, openLandings: [...task.openLandings, data.approvalId], landingsBegun: task.landingsBegun + 1 };
    case 'task.landing-ended': {
      const openLandings = without(task.openLandings, data.approvalId);
      const jobs = task.jobs.map((job) => (job === openJobOf(task) ? { ...job, pushed: true } : job));
      if (data.landed) return overtake({ ...withHead(data.sha), jobs, openLandings, unpushed: undefined });
      return { ...(data.unanswered ? overtake(task) : task), openLandings };
    }
    case 'task.push-failed':
      return { ...task, unpushed: data };
    case 'task.pull-request-linked':
      return overtake({ ...task, pullRequest: data });
    case 'task.head-moved':
      return overtake(withHead(data.sha));
    case 'task.orphaned':
      return { ...task, ...data, ...withNewCard(task), orphaned: true, assignedBy: undefined };
    case 'task.taken-over': {
      const { requester, thread, conversationId = task.conversationId } = data;
      // The member it was given to already has its card.
      const card = task.assignedBy && requester === task.requester ? {} : { ...withNewCard(task), thread };
      return { ...task, ...card, requester, conversationId, orphaned: false, assignedBy: undefined };
    }
    case 'task.step-due':
      return { ...task, automaticSteps: task.automaticSteps + 1, openSteps: [...task.openSteps, data.turnId] };
    case 'task.step-awaited':
      return { ...task, openSteps: [...task.openSteps, data.turnId] };
    case 'task.step-ended':
      return {
        ...task,
        openSteps: without(task.openSteps, data.turnId),
        lastSteps: [...(task.lastSteps ?? []), data.turnId].slice(-STEPS_KEPT),
      };
    case 'task.mentioned':
    case 'task.halted':
    case 'task.told-in-slack':
      return evolveOnGitHub(task, event);
    case 'task.held':
    case 'task.released':
    case 'task.retired':
      return evolveHold(task, event);
    case 'task.priority-set':
    case 'task.reassigned':
    case 'task.marked-done':
    case 'task.card-posted':
    case 'task.visited':
    case 'task.files-added':
      return evolveOrders(task, event);
  }
}
