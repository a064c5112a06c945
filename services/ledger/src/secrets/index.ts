import { ClearSecret, FindDeletedProject, ListProjects, ListSecrets, ReadProjectConfig } from '#contracts';
import { ReadRepoSecrets, ReleaseSecrets, SetSecret, unknownProject } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { projectOfMember } from '../project/project.queries.js';
import { viewsOf, without, withSecret, type Kept } from './secret-rules.js';
import { changeKept, deleteKept, keptFor } from './vault.js';

/** Refused unless `by` is a member. */
const declaredIn = async (projectId: string, by: string, { send }: Context): Promise<string[]> =>
  (await send(new ReadProjectConfig({ projectId, by }))).config.secrets;

async function write(projectId: string, change: (kept: Kept[]) => Kept[], context: Context): Promise<void> {
  await changeKept(projectId, change, context);
  if (!(await context.send(new FindDeletedProject({ id: projectId })))) return;
  // The deletion may have cleared up just before this write.
  await deleteKept(projectId, context);
  throw unknownProject();
}

export const secretProviders = [
  handler(SetSecret, async ({ data: { projectId, ...secret } }, context) => {
    const declared = await declaredIn(projectId, secret.by, context);
    await write(projectId, (kept) => withSecret(kept, secret, declared), context);
    return {};
  }),

  handler(ClearSecret, async ({ data: { projectId, by, name } }, context) => {
    await projectOfMember(projectId, by, context);
    await write(projectId, (kept) => without(kept, name), context);
    return {};
  }),

  handler(ListSecrets, async ({ data: { projectId, by } }, context) => {
    const declared = await declaredIn(projectId, by, context);
    return viewsOf(await keptFor(projectId, context), declared);
  }),

  handler(ReleaseSecrets, async ({ data: { projectId, by, names } }, context) => {
    const declared = await declaredIn(projectId, by, context);
    return (await keptFor(projectId, context)).filter(({ name }) => names.includes(name) && declared.includes(name));
  }),

  handler(ReadRepoSecrets, async ({ data }, context) => {
    const projects = await context.send(new ListProjects(data));
    return (await Promise.all(projects.map(({ id }) => keptFor(id, context)))).flat();
  }),

  reactor('delete-secrets-of-deleted-projects', {
    'project.deleted': ({ streamId }, context) => deleteKept(streamId, context),
  }),
];
