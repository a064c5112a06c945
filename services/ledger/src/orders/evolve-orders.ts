import type { Job, Task, TaskOrderEvent } from '#contracts';

export const NEW_FILES = 'More files have been attached to your task. See whether they change what you should do.';

/** One that has yet to begin gets every file with its first turn. */
function toldOfFiles(job: Job): Job {
  const hasBegun = job.status === 'working' || (job.status === 'waiting' && !job.paused);
  const needsTelling = job.kind === 'engineer' && hasBegun && !job.notes.includes(NEW_FILES);
  return needsTelling ? { ...job, notes: [...job.notes, NEW_FILES] } : job;
}

export const withNewCard = ({ moves = 0 }: Task): Partial<Task> => ({
  thread: undefined,
  cardThread: undefined,
  apart: undefined,
  moves: moves + 1,
});

export function evolveOrders(task: Task, { type, data }: TaskOrderEvent): Task {
  switch (type) {
    case 'task.priority-set':
      return { ...task, priority: data.priority };
    case 'task.marked-done':
      return { ...task, override: data, openSteps: [] };
    case 'task.card-posted':
      return { ...task, cardThread: data.thread };
    case 'task.visited':
      return { ...task, visitedBy: data.turnId };
    case 'task.files-added':
      return { ...task, files: [...(task.files ?? []), ...data.lists], jobs: task.jobs.map(toldOfFiles) };
    case 'task.reassigned': {
      const waits = data.requester !== data.by;
      return {
        ...task,
        ...(data.moved && withNewCard(task)),
        requester: data.requester,
        conversationId: data.conversationId ?? task.conversationId,
        orphaned: waits,
        assignedBy: waits ? data.by : undefined,
        revisitAt: undefined,
        // They were due to run for the person who had it.
        openSteps: [],
      };
    }
  }
}
