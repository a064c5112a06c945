import type { Task, TaskGitHubEvent } from '#contracts';

export function evolveOnGitHub(task: Task, { type, data }: TaskGitHubEvent): Task {
  switch (type) {
    case 'task.mentioned': {
      const others = (task.mentionedIn ?? []).filter(({ issue }) => issue !== data.place.issue);
      return { ...task, mentionedIn: [...others, data.place] };
    }
    case 'task.halted':
      return { ...task, halted: true, openSteps: [] };
    case 'task.told-in-slack':
      return { ...task, toldInSlack: true };
  }
}
