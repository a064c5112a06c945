import { FindTask, ListProjects, ReadTaskHit, SearchTasks, STAGE_LABELS, type Hit } from '#contracts';
import type { ProjectView, TaskView } from '#contracts';
import { handler, searchRows } from '#eventing';
import { TaskSearchRows, TaskTextRow } from './task-text.rows.js';

const titleOf = ({ projectId, number, title, stage }: TaskView, projects: ProjectView[]): string =>
  `${projects.find(({ id }) => id === projectId)?.name} #${number}: ${title} (${STAGE_LABELS[stage]})`;

const searchTasks = handler(SearchTasks, async ({ data }, { get, send }) => {
  const projects = await send(new ListProjects({ personId: data.personId }));
  const matches = await searchRows(await get(TaskSearchRows).current(), TaskTextRow, {
    ...data,
    where: ['"projectId" = ANY(:projects)', { projects: projects.map(({ id }) => id) }],
  });
  const hits = matches.map(async ({ row: { id }, ...match }): Promise<Hit[]> => {
    const task = await send(new FindTask({ id }));
    return task ? [{ ...match, kind: 'task', id, title: titleOf(task, projects), thread: task.thread }] : [];
  });
  return (await Promise.all(hits)).flat();
});

const readTaskHit = handler(ReadTaskHit, async ({ data: { personId, id } }, { get, send }) => {
  const [projects, task, row] = await Promise.all([
    send(new ListProjects({ personId })),
    send(new FindTask({ id })),
    (await get(TaskSearchRows).current()).findOneBy(TaskTextRow, { id, personId }),
  ]);
  if (!row || !task || !projects.some((project) => project.id === row.projectId)) return undefined;
  const pullRequest = task.pullRequest ? `Pull request: ${task.pullRequest.url}\n` : '';
  return `## ${titleOf(task, projects)}\n${pullRequest}${row.body}`;
});

export const taskSearchProviders = [TaskSearchRows, searchTasks, readTaskHit];
