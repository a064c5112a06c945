import type { Task, TaskEvent } from '#contracts';

export const MAX_AUTOMATIC_STEPS = 6;

/** Wakes the coordinator, unless it has gone round so often that a person should look. */
export function nextStep(task: Task, jobId?: string): TaskEvent {
  if (task.automaticSteps < MAX_AUTOMATIC_STEPS) return { type: 'task.step-due', data: { jobId } };
  const question = `This task has used its ${MAX_AUTOMATIC_STEPS} automatic steps. How should it go on?`;
  return { type: 'task.status-changed', data: { status: 'needs_input', question } };
}
