import type { Button, KnownBlock } from '@slack/types';
import type { ProjectFileState, ProjectView } from '#contracts';
import { button, buttons, section, type Card, type Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { chunks, counted, escaped, link, mention, oneLine } from './text.js';

export const PROJECTS = {
  add: 'project.add',
  bind: 'project.bind',
  unbind: 'project.unbind',
  delete: 'project.delete',
} as const;

export type NamedProject = Pick<ProjectView, 'id' | 'name' | 'repo' | 'channel'>;

export interface ListedProject extends NamedProject {
  openTasks: number;
  state: 'idle' | 'working' | 'needs-you' | 'sleeping';
  /** Named for someone who is in several. */
  workspace?: string;
}

export type Addition =
  | { kind: 'not-found'; repo: string; installUrl: string }
  | { kind: 'which-workspace'; repo: string; channel?: string }
  | {
      kind: 'added' | 'existing';
      project: NamedProject;
      access: { installed: boolean; canWrite: boolean };
      installUrl: string;
      file: ProjectFileState;
      /** Why it did not get the channel that was asked for. */
      unbound?: string;
      newWorkspace?: string;
    };

const STATES: Record<ListedProject['state'], string> = {
  idle: ':white_circle: Idle',
  working: ':hammer_and_wrench: Working',
  'needs-you': ':speech_balloon: Needs you',
  sleeping: ':zzz: Sleeping',
};

const MOST_LISTED = 15;

export const NO_PROJECTS =
  'You have no projects yet. A project is one GitHub repo, with its own engineers and verifiers.';
export const HOW_TO_ADD = 'To add one, send `project add owner/repo`.';

export const projectName = ({ name }: { name: string }): string => `*${escaped(oneLine(name), 150)}*`;
export const repoName = (repo: string): string => escaped(oneLine(repo), 200);
export const channelName = (channel: string): string => `<#${escaped(channel, 100)}>`;

/** A few paragraphs of mrkdwn, and perhaps the button for the next step. */
export const projectNote = (paragraphs: string[], ...next: Button[]): Card<Text> => [
  {
    text: chunks(paragraphs.join('\n'), LIMITS.text)[0] ?? '',
    blocks: [...paragraphs.map(section), ...(next.length ? [buttons(...next)] : [])],
  },
];

export const addButton = (label = 'New project', value?: string): Button =>
  button(label, PROJECTS.add, { style: 'primary', value });
export const bindButton = ({ id, channel }: NamedProject): Button =>
  button(channel ? 'Change channel' : 'Bind a channel', PROJECTS.bind, { value: id });
export const deleteButton = ({ id }: NamedProject): Button =>
  button('Delete', PROJECTS.delete, { value: id, style: 'danger' });

function summaryOf(project: ListedProject): string {
  const { repo, channel, openTasks, state, workspace } = project;
  const facts = [
    STATES[state],
    counted(openTasks, 'open task'),
    channel && channelName(channel),
    workspace && `in ${escaped(oneLine(workspace), 100)}`,
  ];
  return `${projectName(project)}  ${repoName(repo)}\n${facts.filter(Boolean).join('  ·  ')}`;
}

export function projectRow(
  project: ListedProject,
  isOwner: boolean,
  more: Button[] = [],
  badge: KnownBlock[] = [],
): KnownBlock[] {
  const unbind = project.channel ? [button('Unbind', PROJECTS.unbind, { value: project.id })] : [];
  return [
    section(summaryOf(project)),
    ...badge,
    buttons(...more, bindButton(project), ...unbind, ...(isOwner ? [deleteButton(project)] : [])),
  ];
}

export function projectsCard(projects: ListedProject[]): Card<Text> {
  if (!projects.length) return projectNote([`${NO_PROJECTS} ${HOW_TO_ADD}`], addButton());
  const rest = projects.length - MOST_LISTED;
  const more = rest > 0 ? [`My Home tab shows ${rest} more.`] : [];
  return projectNote([...projects.slice(0, MOST_LISTED).map(summaryOf), ...more]);
}

/** Others read it, so it names no project but the channel's. */
export const channelProjectCard = (project?: ListedProject): Card<Text> =>
  projectNote([
    project
      ? summaryOf(project)
      : 'No project of yours is bound to this channel. Send `project add owner/repo` or `project bind NAME` here to change that.',
    'All your projects are in my Home tab.',
  ]);

export const notFoundLine = (repo: string, installUrl: string): string =>
  `I cannot find ${repoName(repo)} among the repos that you and the GitHub App can both see. Check its name and your ` +
  `own access. If it is private, ${link(installUrl, 'install the app on it')}, and try again.`;

function fileLine({ status, name = 'The project file', problem = '' }: ProjectFileState): string {
  switch (status) {
    case 'valid':
      return `It is set up by ${escaped(name, 100)}.`;
    case 'none':
      return 'The repo has no adjutant.project.yaml, which is optional. Its commands can be set in the project’s settings.';
    case 'invalid':
      return `:warning: ${escaped(name, 100)} needs mending. ${escaped(problem, 1500)}`;
    case 'unread':
      return 'I could not read its project file just now, and will try again before its first job.';
  }
}

export function additionLines(addition: Addition): string[] {
  if (addition.kind === 'not-found') return [notFoundLine(addition.repo, addition.installUrl)];
  if (addition.kind === 'which-workspace') {
    return [`You are in several workspaces. Which one should have ${repoName(addition.repo)}?`];
  }
  const { kind, project, access, installUrl, file, unbound, newWorkspace } = addition;
  const [name, repo] = [projectName(project), repoName(project.repo)];
  const viaBot = `ask your bot to hand it to ${name}`;
  return [
    kind === 'added' ? `Added ${repo} as the project ${name}.` : `${repo} is already the project ${name}.`,
    newWorkspace &&
      `You had no workspace, so I made ${projectName({ name: newWorkspace })} for you. Invite others to it under Settings in my Home tab.`,
    !access.installed &&
      `:warning: It is read-only: the repo is public, but the GitHub App is not installed on it. Agents can read and test it, but not push, open pull requests or hear mentions until you ${link(installUrl, 'install the app')}.`,
    access.installed &&
      !access.canWrite &&
      ':warning: You can only read this repo, so work that you ask for cannot be pushed.',
    fileLine(file),
    unbound &&
      `I did not bind the channel. ${escaped(unbound, 400)} To bind one, send \`project bind ${escaped(project.name, 150)}\` in it.`,
    project.channel && !unbound
      ? `To give it work, mention me in ${channelName(project.channel)}, or ${viaBot}.`
      : `To give it work, ${viaBot}.`,
  ].filter((line) => typeof line === 'string');
}

export function additionCard(addition: Addition): Card<Text> {
  const lines = additionLines(addition);
  if (addition.kind === 'not-found') return projectNote(lines);
  if (addition.kind === 'which-workspace') {
    return projectNote(lines, addButton('Choose a workspace', `${addition.repo} ${addition.channel ?? ''}`.trim()));
  }
  return addition.project.channel ? projectNote(lines) : projectNote(lines, bindButton(addition.project));
}

export const boundNews = (project: NamedProject, by: string): Card<Text> =>
  projectNote([
    `${mention(by)} bound this channel to the project ${projectName(project)} (${repoName(project.repo)}).`,
    "Its members can mention me here to talk to its coordinator. Everyone in this channel can read that work and its tasks' cards.",
  ]);

const BACK_TO_BOTS = 'A mention in a new thread here now goes to your own bot.';

export const unboundNews = (project: { name: string }, by: string, replaced = false): Card<Text> =>
  projectNote([
    `${mention(by)} unbound this channel from the project ${projectName(project)}. Threads that it already has here go on.`,
    ...(replaced ? [] : [BACK_TO_BOTS]),
  ]);

export const deletedNews = (project: { name: string; repo: string }, by: string): Card<Text> =>
  projectNote([
    `${mention(by)} deleted the project ${projectName(project)}. Its work has stopped, and ${repoName(project.repo)} is unchanged on GitHub.`,
    BACK_TO_BOTS,
  ]);

export const cannotPostNews = (project: NamedProject, channel: string): Card<Text> =>
  projectNote([
    `Slack does not let me post in ${channelName(channel)}, so ${projectName(project)} now has no channel.`,
  ]);
