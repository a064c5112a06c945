import { ListProjects, ListRunningTurns, ListTasks, ReadProjectConfig, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { buttons } from '../cards/blocks.js';
import { fileBadge } from '../cards/config.js';
import { projectRow, type ListedProject } from '../cards/work-rows.js';
import type { HomeList } from '../home/list.js';
import { projectRowButtons } from './row-buttons.js';

async function listed(project: ProjectView, user: string, { send }: Context): Promise<ListedProject> {
  const [open, running] = await Promise.all([
    send(new ListTasks({ projectId: project.id, statuses: ['open', 'in_progress', 'needs_input'] })),
    send(new ListRunningTurns({})),
  ]);
  const asks = open.some(({ requester, status }) => requester === user && status === 'needs_input');
  const works = running.some(({ turn: { agent } }) => agent.kind !== 'bot' && agent.projectId === project.id);
  return { ...project, openTasks: open.length, state: asks ? 'needs-you' : works ? 'working' : 'idle' };
}

export const projectList: HomeList = {
  id: 'projects',
  title: 'Projects',
  empty: 'Your workspaces have no projects.',
  async rows(user, context) {
    const projects = await context.send(new ListProjects({ personId: user }));
    return projects.map((project) => async () => {
      const more = await Promise.all(projectRowButtons.map(async (buttonFor) => buttonFor(project, user, context)));
      const shown = more.filter((one) => one !== undefined);
      const { file } = await context.send(new ReadProjectConfig({ projectId: project.id }));
      return [
        ...projectRow(await listed(project, user, context)),
        ...fileBadge(file),
        ...(shown.length ? [buttons(...shown)] : []),
      ];
    });
  },
};
