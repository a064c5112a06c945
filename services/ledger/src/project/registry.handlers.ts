import { AddProject, AssignChannel, BindProject, CreateProject, EnrolProject, FreeChannel } from '#contracts';
import { ListWorkspaces, UnbindProject, unknownProject, unknownWorkspace, WasProjectRepo } from '#contracts';
import type { ProjectView } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { project } from './project.js';
import { allProjects, projectOfMember } from './project.queries.js';
import { alike, REGISTRY, registry } from './registry.js';

async function create({ id, channel, ...fields }: ProjectView, { store }: Context): Promise<void> {
  await store.run(project, new CreateProject(id, fields));
}

const workspaceIdsOf = async (personId: string, { send }: Context): Promise<string[]> =>
  (await send(new ListWorkspaces({ personId }))).map(({ id }) => id);

export const registryProviders = [
  handler(AddProject, async ({ data }, context) => {
    const { store } = context;
    if (!(await workspaceIdsOf(data.by, context)).includes(data.workspaceId)) throw unknownWorkspace();
    await store.run(registry, new EnrolProject(REGISTRY, { ...data, existing: await allProjects(context) }));
    const enrolled = (await store.load(registry, REGISTRY))?.projects.find(
      ({ workspaceId, repo }) => workspaceId === data.workspaceId && alike(repo, data.repo),
    );
    if (!enrolled) throw unknownProject();
    await create(enrolled, context);
    return projectOfMember(enrolled.id, data.by, context);
  }),

  // For a crash between the two steps above.
  reactor('create-enrolled-projects', { 'registry.enrolled': ({ data }, context) => create(data, context) }),

  handler(BindProject, async ({ data }, context) => {
    await projectOfMember(data.projectId, data.by, context);
    const [workspaceIds, existing] = await Promise.all([workspaceIdsOf(data.by, context), allProjects(context)]);
    await context.store.run(registry, new AssignChannel(REGISTRY, { ...data, workspaceIds, existing }));
    return projectOfMember(data.projectId, data.by, context);
  }),

  handler(UnbindProject, async ({ data }, context) => {
    await projectOfMember(data.projectId, data.by, context);
    await context.store.run(registry, new FreeChannel(REGISTRY, { ...data, existing: await allProjects(context) }));
    return {};
  }),

  handler(WasProjectRepo, async ({ data }, { store }) =>
    Boolean((await store.load(registry, REGISTRY))?.struck.some(({ repo }) => alike(repo, data.repo))),
  ),
];
