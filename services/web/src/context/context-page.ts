import { z } from 'zod';
import { ContextPath, FindContextFile, FindProject, ListContext } from '#contracts';
import { Live } from '#eventing';
import type { PageKind, Subject, Visit } from '../pages/kind.js';
import { Repeater } from '../pages/repeat.js';
import { obey, sendJson } from '../pages/talk.js';
import { render } from './markdown.js';
import type { Shown } from './messages.js';

/** In case the hint of a change is lost. */
const LOOK_MS = 30_000;

const Order = z.object({ type: z.literal('open'), path: z.string().max(1000) });

type Project = Subject & { projectId: string; repo: string };

async function look({ subject, person, context: { send } }: Visit<Project>, wanted: string): Promise<Shown> {
  const member = { projectId: subject.projectId, by: person.id };
  const { files } = await send(new ListContext(member));
  const path = ContextPath.safeParse(wanted || files[0]?.path).data;
  const file = path ? await send(new FindContextFile({ ...member, path })) : undefined;
  return {
    type: 'context',
    heading: { title: subject.title, about: subject.repo, viewer: person.name },
    files: files.toSorted((one, other) => one.path.localeCompare(other.path)),
    open: file && { path: file.path, at: file.at, author: file.author, pieces: render(file.path, file.body) },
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
  async find(id, person, { send }) {
    const project = await send(new FindProject({ id }));
    if (!project || !person.workspaceIds.includes(project.workspaceId)) return undefined;
    return { title: `${project.name}: shared context`, projectId: id, repo: project.repo };
  },
};
