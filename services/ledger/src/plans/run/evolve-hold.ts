import type { Task, TaskHoldEvent } from '#contracts';

export const NOT_HELD = { held: undefined, heldQuestion: undefined };

export function evolveHold(task: Task, { type, data }: TaskHoldEvent): Task {
  switch (type) {
    case 'task.held': {
      const heldQuestion = task.heldQuestion ?? (task.orphaned ? undefined : task.question);
      return { ...task, held: data, heldQuestion, awaiting: undefined };
    }
    case 'task.released':
      return { ...task, ...NOT_HELD, releases: (task.releases ?? 0) + 1, stepsForgiven: task.automaticSteps };
    case 'task.retired':
      return { ...task, retired: data.why };
  }
}
