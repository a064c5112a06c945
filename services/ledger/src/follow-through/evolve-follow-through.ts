import type { Feedback, Task, TaskEvent } from '#contracts';
import { MAX_ROUNDS, pendingFeedback, wasAnswered } from './feedback.js';

function withPending(task: Task, change: Partial<Feedback>): Task {
  const pending = pendingFeedback(task);
  if (!pending.length) return task;
  return { ...task, feedback: task.feedback?.map((item) => (pending.includes(item) ? { ...item, ...change } : item)) };
}

const notAwaiting = (task: Task): Task => (task.awaiting ? { ...task, awaiting: undefined } : task);

/** Sees each of a task's events, after the rest of the task has. `before` is the task without that event. */
export function evolveFollowThrough(task: Task, { type, data }: TaskEvent, before: Task): Task {
  const { rounds = 0, automaticSteps } = task;
  switch (type) {
    case 'task.sent-back':
      return {
        ...notAwaiting(task),
        feedback: [...(task.feedback ?? []), data],
        ...(rounds < MAX_ROUNDS && { stepsForgiven: automaticSteps }),
      };
    case 'task.readiness-changed':
      return { ...task, readiness: data, readings: (task.readings ?? 0) + 1 };
    case 'task.checks-awaited':
      return { ...task, awaiting: data };
    case 'task.pull-request-ended':
      return { ...task, ending: data };
    case 'task.verdict-published':
      return { ...task, verdictCheck: data };
    case 'task.step-due':
      return withPending(task, { announced: true });
    case 'task.marked-done':
      return withPending(task, { waived: true });
    case 'task.job-added':
      if (data.kind !== 'engineer' || !pendingFeedback(task).length) return notAwaiting(task);
      return { ...withPending(notAwaiting(task), { jobId: data.jobId }), rounds: rounds + 1 };
    case 'task.status-changed': {
      if (rounds < MAX_ROUNDS) return notAwaiting(task);
      if (data.status === 'needs_input') return { ...notAwaiting(task), askedDuring: task.openSteps };
      const answered = wasAnswered(before) && data.status === 'in_progress';
      return { ...notAwaiting(task), ...(answered && { rounds: 0, stepsForgiven: automaticSteps }) };
    }
    case 'task.head-moved':
      return { ...notAwaiting(task), stepsForgiven: automaticSteps };
    case 'task.pull-request-linked':
      return { ...notAwaiting(task), readiness: undefined };
    case 'task.checks-settled':
    case 'task.landing-begun':
      return notAwaiting(task);
    default:
      return task;
  }
}
