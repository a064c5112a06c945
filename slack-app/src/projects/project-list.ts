import {
  FindProjectActivity,
  ListNeedyTasks,
  ListOpenCards,
  ListPlanNeeds,
  ListProjects,
  ListTasks,
  ListWorkspaces,
  ReadProjectConfig,
} from '#contracts';
import type { ProjectView, TaskSummary } from '#contracts';
import type { Context } from '#eventing';
import { buttons } from '../cards/blocks.js';
import { fileBadge } from '../cards/config.js';
import { addButton, NO_PROJECTS, projectRow, type ListedProject } from '../cards/projects.js';
import type { HomeList } from '../home/list.js';
import { projectRowButtons } from './row-buttons.js';

interface Entry {
  project: ProjectView;
  isOwner: boolean;
  describe(): Promise<ListedProject>;
}

export async function openTasksOf({ id: projectId }: ProjectView, { send }: Context): Promise<TaskSummary[]> {
  const all: TaskSummary[] = [];
  for (;;) {
    const beforeNumber = all.length ? Math.min(...all.map(({ number }) => number)) : undefined;
    const page = await send(
      new ListTasks({ projectId, statuses: ['open', 'in_progress', 'needs_input'], beforeNumber }),
    );
    if (!page.length) return all;
    all.push(...page);
  }
}

export async function listedProjects(user: string, context: Context): Promise<Entry[]> {
  const { send } = context;
  const [projects, workspaces, cards, needy, planNeeds] = await Promise.all([
    send(new ListProjects({ personId: user })),
    send(new ListWorkspaces({ personId: user })),
    send(new ListOpenCards({ approver: user })),
    send(new ListNeedyTasks({ requester: user, now: new Date().toISOString() })),
    send(new ListPlanNeeds({ requester: user })),
  ]);
  return projects.map((project) => {
    const workspace = workspaces.find(({ id }) => id === project.workspaceId);
    const hasCard = cards.some(
      ({ turn: { agent }, deferred, asksNothing }) =>
        !deferred && !asksNothing && agent.kind !== 'bot' && agent.projectId === project.id,
    );
    async function describe(): Promise<ListedProject> {
      const [open, activity] = await Promise.all([
        openTasksOf(project, context),
        send(new FindProjectActivity({ projectId: project.id })),
      ]);
      const asks = [...needy, ...planNeeds.map(({ plan }) => plan)].some(({ projectId }) => projectId === project.id);
      return {
        ...project,
        openTasks: open.length,
        state: asks || hasCard ? 'needs-you' : activity,
        workspace: workspaces.length > 1 ? workspace?.name : undefined,
      };
    }
    return { project, isOwner: workspace?.owner === user, describe };
  });
}

export const projectList: HomeList = {
  id: 'projects',
  title: 'Projects',
  empty: NO_PROJECTS,
  footer: buttons(addButton()),
  async rows(user, context) {
    return (await listedProjects(user, context)).map(({ project, isOwner, describe }) => async () => {
      const more = await Promise.all(projectRowButtons.map(async (buttonFor) => buttonFor(project, user, context)));
      const { file } = await context.send(new ReadProjectConfig({ projectId: project.id }));
      return projectRow(
        await describe(),
        isOwner,
        more.filter((one) => one !== undefined),
        fileBadge(file),
      );
    });
  },
};
