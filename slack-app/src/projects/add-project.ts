import { AddProject, CreateWorkspace, idFrom, ListWorkspaces, LookUpRepo, ReadProjectConfig } from '#contracts';
import { Refusal, type ProjectFileState, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import type { Addition } from '../cards/projects.js';
import { objectionToMember } from '../workspaces/invitee.js';
import { bindChannel } from './channels.js';

const log = logger('slack');

interface Wish {
  /** The same for each repeat of one request. */
  id: string;
  by: string;
  repo: string;
  name?: string;
  workspaceId?: string;
  channel?: string;
}

/** Someone with no workspace gets one, named after the repo's owner. */
async function firstWorkspace(owner: string, repo: string, context: Context): Promise<{ id: string; name: string }> {
  const objection = await objectionToMember(owner, context);
  if (objection) throw new Refusal('may-not-join', objection);
  const workspace = { id: idFrom('first-workspace', owner), name: repo.slice(0, repo.indexOf('/')) };
  await context.send(new CreateWorkspace(workspace.id, { name: workspace.name, owner }));
  return workspace;
}

/** The project exists by now, whatever becomes of this. */
async function fileOf({ id: projectId }: ProjectView, { send }: Context): Promise<ProjectFileState> {
  try {
    return (await send(new ReadProjectConfig({ projectId, fresh: true }))).file;
  } catch (error) {
    log.warn({ projectId }, `A new project's file was not read: ${messageOf(error)}`);
    return { status: 'unread', ignored: [] };
  }
}

/** Gives the reason when it could not. Adding a project takes no channel from another. */
async function bindIfFree(projectId: string, { channel, by }: Wish, context: Context): Promise<string | undefined> {
  try {
    if (channel) await bindChannel({ projectId, channel, by, ifFree: true }, context);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

export async function addProject(wish: Wish, context: Context): Promise<Addition> {
  const { send } = context;
  const { by, name } = wish;
  const { found, installUrl } = await send(new LookUpRepo({ repo: wish.repo, personId: by }));
  if (!found) return { kind: 'not-found', repo: wish.repo, installUrl };
  const { repo } = found;

  const workspaces = await send(new ListWorkspaces({ personId: by }));
  if (!wish.workspaceId && workspaces.length > 1) return { kind: 'which-workspace', repo, channel: wish.channel };
  const chosen = wish.workspaceId ?? workspaces[0]?.id;
  const made = chosen ? undefined : await firstWorkspace(by, repo, context);

  const projectId = idFrom('project', by, wish.id, repo);
  const project = await send(new AddProject({ projectId, workspaceId: chosen ?? made?.id ?? '', repo, name, by }));
  const [unbound, file] = await Promise.all([bindIfFree(project.id, wish, context), fileOf(project, context)]);
  return {
    kind: project.id === projectId ? 'added' : 'existing',
    project: { ...project, channel: (unbound ? undefined : wish.channel) ?? project.channel },
    access: found,
    installUrl,
    file,
    unbound,
    newWorkspace: made?.name,
  };
}
