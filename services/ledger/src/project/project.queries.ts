import { In } from 'typeorm';
import {
  FindPerson,
  FindProject,
  IsProjectRepo,
  ListProjectRepos,
  ListProjects,
  ListWorkspaceProjects,
  unknownProject,
  type ProjectView,
} from '#contracts';
import { handler, type Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { ProjectRow } from './project.rows.js';

const viewOf = ({ repoKey, channel, ...row }: ProjectRow): ProjectView => ({ ...row, channel: channel ?? undefined });

/** Someone outside the workspace learns nothing, not even that the project exists. */
export async function projectOfMember(projectId: string, personId: string, { send }: Context): Promise<ProjectView> {
  const project = (await send(new ListProjects({ personId }))).find(({ id }) => id === projectId);
  if (!project) throw unknownProject();
  return project;
}

export const allProjects = async ({ get }: Context): Promise<ProjectView[]> =>
  (await (await get(LedgerRows).current()).find(ProjectRow)).map(viewOf);

export const projectQueries = [
  handler(FindProject, async ({ data }, { get }) => {
    const row = await (await get(LedgerRows).current()).findOneBy(ProjectRow, data);
    return row ? viewOf(row) : undefined;
  }),

  handler(ListProjects, async ({ data: { personId, repo } }, { get, send }) => {
    const workspaceIds = (await send(new FindPerson({ id: personId })))?.workspaceIds ?? [];
    const where = { workspaceId: In(workspaceIds), ...(repo && { repoKey: repo.toLowerCase() }) };
    const rows = await get(LedgerRows).current();
    return (await rows.find(ProjectRow, { where, order: { name: 'ASC', id: 'ASC' } })).map(viewOf);
  }),

  handler(ListWorkspaceProjects, async ({ data }, { get }) =>
    (await (await get(LedgerRows).current()).findBy(ProjectRow, data)).map(viewOf),
  ),

  handler(ListProjectRepos, async (_query, context) => [
    ...new Map((await allProjects(context)).map(({ repo }) => [repo.toLowerCase(), repo])).values(),
  ]),

  handler(IsProjectRepo, async ({ data: { repo } }, { get }) =>
    (await get(LedgerRows).current()).existsBy(ProjectRow, { repoKey: repo.toLowerCase() }),
  ),
];
