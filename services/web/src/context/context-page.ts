import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { ContextPath, FindContextFile, FindProject, FindTask, isStaleIn, ListContext } from '#contracts';
import { reportPathOf, screenshotBlob } from '#contracts';
import { Blobs, Live } from '#eventing';
import type { PageKind, Subject, Visit } from '../pages/kind.js';
import { Repeater } from '../pages/repeat.js';
import { obey, sendJson } from '../pages/talk.js';
import { render } from './markdown.js';
import type { Shown } from './messages.js';

/** In case the hint of a change is lost. */
const LOOK_MS = 30_000;

const Order = z.object({ type: z.literal('open'), path: z.string().max(1000) });

type Project = Subject & { projectId: string; repo: string; opensAt?: string };

async function look({ subject, person, context: { send } }: Visit<Project>, wanted: string): Promise<Shown> {
  const member = { projectId: subject.projectId, by: person.id };
  const { files } = await send(new ListContext(member));
  const path = ContextPath.safeParse(wanted || subject.opensAt || files[0]?.path).data;
  const file = path ? await send(new FindContextFile({ ...member, path })) : undefined;
  const verdict = file?.verdict;
  const task = verdict && (await send(new FindTask({ id: verdict.taskId })));
  const report = task && { stale: isStaleIn(task, verdict), screenshots: verdict.screenshots };
  return {
    type: 'context',
    heading: { title: subject.title, about: subject.repo, viewer: person.name },
    files: files.toSorted((one, other) => one.path.localeCompare(other.path)),
    open: file && { path: file.path, at: file.at, author: file.author, pieces: render(file.path, file.body), report },
  };
}

async function serve(visit: Visit<Project>): Promise<void> {
  const looks = new Repeater(LOOK_MS, visit.closed);
  let wanted = '';
  obey(visit, Order, ({ path }) => {
    wanted = path;
    looks.nudge();
  });
  const unwatch = visit.context.get(Live).watch('context', visit.subject.projectId, looks.nudge);
  try {
    await looks.run(async () => {
      const shown = await look(visit, wanted);
      // Or the page would jump to whichever file an agent wrote last.
      wanted ||= shown.open?.path ?? '';
      await sendJson(visit.socket, shown);
    });
  } finally {
    unwatch();
  }
}

export const contextPage: PageKind<Project> = {
  name: 'context',
  sockets: { files: { serve } },
  async file({ projectId }, folder, name, { get }) {
    const picture = folder === 'pictures' ? await get(Blobs).get(screenshotBlob(projectId, name)) : undefined;
    return picture && { as: 'image', type: 'image/png', body: await buffer(picture) };
  },
  async find(id, person, { send }) {
    const project = await send(new FindProject({ id }));
    if (!project || !person.workspaceIds.includes(project.workspaceId)) return undefined;
    return { title: `${project.name}: shared context`, projectId: id, repo: project.repo };
  },
};

/** The same page, opened at the report of one of a task's jobs. */
export const reportPage: PageKind<Project> = {
  ...contextPage,
  async find(id, person, context) {
    const [, taskId, number] = /^(.+)-(\d+)$/.exec(id) ?? [];
    const task = taskId ? await context.send(new FindTask({ id: taskId })) : undefined;
    const { jobId, sha } = task?.jobs[Number(number) - 1] ?? {};
    if (!task || !jobId || !sha) return undefined;
    const project = await contextPage.find(task.projectId, person, context);
    return project && { ...project, opensAt: reportPathOf(task, { jobId, sha }) };
  },
};
