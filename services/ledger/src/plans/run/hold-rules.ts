import { holdWords, idFrom, isClosed, RETIREMENT_WORDS } from '#contracts';
import type { ReleaseTask, RetireTask, Task, TaskEvent, TaskHold } from '#contracts';
import { stopJob } from '../../job/job-rules.js';
import { evolveTask } from '../../task/evolve-task.js';
import { nextStep } from '../../task/next-step.js';
import { toInProgress } from '../../task/standing.js';

/** Of two plans that were drafted for one task, the later one holds it. */
export function hold(task: Task, data: TaskHold): TaskEvent[] {
  const { held, status, question } = task;
  const stands = held && (held.planId === data.planId ? held.why === data.why : held.planNumber > data.planNumber);
  if (stands || isClosed(status)) return [];
  return [
    ...stopJob(task, `The task ${holdWords(data)}.`),
    { type: 'task.held', data },
    ...(question ? toInProgress(task) : []),
  ];
}

export function release(task: Task, { planId, note, heir }: ReleaseTask['data']): TaskEvent[] {
  const { held, heldQuestion: question, orphaned, assignedBy, branch, releases = 0 } = task;
  if (held?.planId !== planId) return [];
  const inherits = orphaned && !assignedBy && heir;
  if (orphaned && !inherits) return [{ type: 'task.released', data: { note } }, nextStep(task)];
  const taken: TaskEvent[] = inherits ? [{ type: 'task.taken-over', data: { requester: inherits } }] : [];
  // A step's first engineer is the server's to send.
  if (task.step && !task.jobs.length) return [...taken, { type: 'task.released', data: { note } }];
  const turnId = idFrom('release', branch, releases);
  return [
    ...taken,
    { type: 'task.released', data: { note, turnId, question } },
    { type: 'task.step-awaited', data: { turnId } },
  ];
}

export function retire(task: Task, data: RetireTask['data']): TaskEvent[] {
  if (isClosed(task.status)) return [];
  return [
    ...stopJob(task, `The task was abandoned, since ${RETIREMENT_WORDS[data.why]}.`),
    { type: 'task.retired', data },
    { type: 'task.status-changed', data: { status: 'abandoned' } },
  ];
}

const seeksSomeone = ({ type, data }: TaskEvent): boolean =>
  type === 'task.step-due' ||
  type === 'task.checks-awaited' ||
  (type === 'task.status-changed' && data.status === 'needs_input');

/** A held task still records what happens to it. Its release gives the one turn that hears of it all. */
export function unlessHeld(task: Task, events: TaskEvent[]): TaskEvent[] {
  const staysHeld = task.held && events.reduce<Task | undefined>(evolveTask, task)?.held;
  return staysHeld ? events.filter((event) => !seeksSomeone(event)) : events;
}
