import { randomUUID } from 'node:crypto';
import { DeleteProject, FindWorkspace, ListProjects, ListWorkspaces, ProjectName, Refusal, Repo } from '#contracts';
import { UnbindProject, unknownProject, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { addProjectModal, bindModal, deleteProjectModal, projectNoteModal } from '../cards/project-modals.js';
import { additionLines, projectName, PROJECTS } from '../cards/projects.js';
import { FieldError, type Controls } from '../controls/controls.js';
import { EXPLANATIONS } from '../people/admission.js';
import { exclusionFor } from '../people/people.js';
import { addProject } from './add-project.js';
import { bindChannel, checkMayBindTo } from './channels.js';
import { openTasksOf } from './project-list.js';
import { repoIn } from './repo-name.js';

const FIELDS: Record<string, string> = {
  'bad-repo': 'repo',
  'name-taken': 'name',
  'channel-unfit': 'channel',
  'channel-taken': 'channel',
};

async function underFields<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const field = error instanceof Refusal && FIELDS[error.code];
    throw field ? new FieldError(field, error.message) : error;
  }
}

async function requireWelcome(user: string, context: Context): Promise<void> {
  const exclusion = await exclusionFor({ user }, context);
  if (exclusion) throw new Refusal('excluded', EXPLANATIONS[exclusion]);
}

export async function ownProject(user: string, id: string, context: Context): Promise<ProjectView> {
  await requireWelcome(user, context);
  const project = (await context.send(new ListProjects({ personId: user }))).find((one) => one.id === id);
  if (!project) throw unknownProject();
  return project;
}

export async function requireOwner(user: string, { workspaceId }: ProjectView, { send }: Context): Promise<void> {
  if ((await send(new FindWorkspace({ id: workspaceId })))?.owner === user) return;
  throw new Refusal('not-the-owner', "Only the workspace's owner can delete a project.");
}

export const projectControls: Controls = {
  buttons: {
    async [PROJECTS.add]({ user, value }, context) {
      await requireWelcome(user, context);
      const [repo, channel] = value.split(' ');
      const draft = { repo: Repo.safeParse(repo).data, channel };
      return addProjectModal(randomUUID(), await context.send(new ListWorkspaces({ personId: user })), draft);
    },

    [PROJECTS.bind]: async ({ user, value }, context) => bindModal(await ownProject(user, value, context)),

    async [PROJECTS.unbind]({ user: by, value }, context) {
      const { id: projectId, channel } = await ownProject(by, value, context);
      if (channel) await context.send(new UnbindProject({ projectId, channel, by }));
    },

    async [PROJECTS.delete]({ user, value }, context) {
      const project = await ownProject(user, value, context);
      await requireOwner(user, project, context);
      return deleteProjectModal(project, (await openTasksOf(project, context)).length);
    },
  },

  forms: {
    [PROJECTS.add]: ({ user: by, metadata: id, values }, context) =>
      underFields(async () => {
        const { name, channel, workspace: workspaceId } = values;
        await requireWelcome(by, context);
        const repo = repoIn(values.repo ?? '', context.get(Settings).github?.url);
        if (name && !ProjectName.safeParse(name).success) {
          throw new FieldError('name', 'A name has only letters from A to Z, digits, dots, dashes and underscores.');
        }
        if (channel) await checkMayBindTo(channel, by, context);
        const addition = await addProject({ id, by, repo, name, workspaceId, channel }, context);
        const lines = additionLines(addition);
        if ('project' in addition) {
          return projectNoteModal(addition.kind === 'added' ? 'Project added' : 'Already a project', lines);
        }
        return addProjectModal(id, await context.send(new ListWorkspaces({ personId: by })), values, lines[0]);
      }),

    [PROJECTS.bind]: ({ user: by, metadata, values: { channel } }, context) =>
      underFields(async () => {
        const { id: projectId } = await ownProject(by, metadata, context);
        if (!channel) throw new FieldError('channel', 'Pick a channel.');
        await bindChannel({ projectId, channel, by }, context);
      }),

    async [PROJECTS.delete]({ user: by, metadata }, context) {
      const project = await ownProject(by, metadata, context);
      await context.send(new DeleteProject({ projectId: project.id, by }));
      return projectNoteModal('Project deleted', [`${projectName(project)} is deleted. Its repo can be added again.`]);
    },
  },
};
