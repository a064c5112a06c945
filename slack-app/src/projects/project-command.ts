import { ListProjects, ReadProjectConfig, Refusal, UnbindProject, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import type { Card } from '../cards/blocks.js';
import { configCard } from '../cards/config.js';
import { addButton, additionCard, bindButton, channelName, channelProjectCard } from '../cards/projects.js';
import { deleteButton, HOW_TO_ADD, projectName, projectNote, projectsCard } from '../cards/projects.js';
import type { Invocation, TypedCommand } from '../commands/typed-command.js';
import { addProject } from './add-project.js';
import { bindChannel } from './channels.js';
import { requireOwner } from './project-controls.js';
import { listedProjects } from './project-list.js';
import { PROJECT_ARGUMENT, projectNamed } from './project-words.js';
import { repoIn } from './repo-name.js';

interface Asked {
  id: string;
  by: string;
  /** Absent in a DM. */
  channel?: string;
  /** What follows the verb. */
  subject: string;
}
type Verb = (asked: Asked, context: Context) => Promise<Card>;

/** With no name, the channel's project, or else the person's only one. */
async function meant({ by, channel, subject }: Asked, { send, get }: Context): Promise<ProjectView> {
  const projects = await send(new ListProjects({ personId: by }));
  if (!projects.length) throw new Refusal('unknown-project', `You have no projects. ${HOW_TO_ADD}`);
  const wanted = subject.includes('/') ? repoIn(subject, get(Settings).github?.url) : subject;
  return projectNamed(wanted, projects, channel);
}

const list: Verb = async ({ by, channel }, context) => {
  const projects = await listedProjects(by, context);
  if (!channel) return projectsCard(await Promise.all(projects.map(({ describe }) => describe())));
  const here = await projects.find(({ project }) => project.channel === channel)?.describe();
  return channelProjectCard(here && { ...here, workspace: undefined });
};

const add: Verb = async ({ subject, ...wish }, context) => {
  if (!subject) return projectNote(['Which repo? Send `project add owner/repo`, or press the button.'], addButton());
  const repo = repoIn(subject, context.get(Settings).github?.url);
  return additionCard(await addProject({ ...wish, repo }, context));
};

const bind: Verb = async (asked, context) => {
  const { by, channel } = asked;
  const project = await meant(asked, context);
  if (!channel) return projectNote([`Which channel should ${projectName(project)} have?`], bindButton(project));
  await bindChannel({ projectId: project.id, channel, by }, context);
  return projectNote([`This channel is bound to ${projectName(project)}.`]);
};

const unbind: Verb = async (asked, context) => {
  const project = await meant(asked, context);
  const { id: projectId, channel } = project;
  if (asked.channel && !asked.subject && channel !== asked.channel) {
    throw new Refusal('not-bound', 'No project of yours is bound to this channel.');
  }
  if (!channel) throw new Refusal('not-bound', `${project.name} has no channel.`);
  await context.send(new UnbindProject({ projectId, channel, by: asked.by }));
  return projectNote([`${projectName(project)} is no longer bound to ${channelName(channel)}.`]);
};

const askToDelete: Verb = async (asked, context) => {
  const project = await meant(asked, context);
  await requireOwner(asked.by, project, context);
  const words = `Nothing is deleted yet. Press Delete to see what would go with ${projectName(project)}, and to confirm.`;
  return projectNote([words], deleteButton(project));
};

const config: Verb = async (asked, context) => {
  const project = await meant(asked, context);
  if (asked.channel && asked.channel !== project.channel) {
    throw new Refusal('not-bound', `Others read this channel, and ${project.name} is not bound to it. Ask me in a DM.`);
  }
  const { file } = await context.send(new ReadProjectConfig({ projectId: project.id, by: asked.by }));
  return configCard(project, file);
};

const VERBS: Record<string, Verb> = {
  add,
  create: add,
  new: add,
  bind,
  unbind,
  config,
  delete: askToDelete,
  remove: askToDelete,
};

function run({ id, argument, message: { author, direct, thread } }: Invocation, context: Context): Promise<Card> {
  const [verb = '', ...rest] = argument.split(/\s+/);
  const subject = rest.join(' ').replace(/^[`*]+/, '');
  const asked = { id, by: author, channel: direct ? undefined : thread.channel, subject };
  return (VERBS[verb.toLowerCase()] ?? list)(asked, context);
}

export const projectCommand: TypedCommand = {
  word: 'project',
  plural: true,
  takesLinks: true,
  needsMention: true,
  argument: { usage: '[add OWNER/REPO | bind NAME | unbind | config NAME | delete NAME]', pattern: PROJECT_ARGUMENT },
  help: 'Lists your projects, adds one, binds this channel to one or frees it, shows its config, or deletes one.',
  run,
};
