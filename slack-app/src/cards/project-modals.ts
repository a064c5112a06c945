import type { InputBlock, KnownBlock, ModalView } from '@slack/types';
import type { WorkspaceView } from '#contracts';
import { clip } from '#platform';
import { context, section } from './blocks.js';
import { channelName, projectName, PROJECTS, repoName, type NamedProject } from './projects.js';
import { counted, inert, oneLine } from './text.js';
import { plain } from './workspaces.js';

const MOST_OPTIONS = 100;
const CONSENT = "Everyone in the channel can read the project's work there. I must have been invited to it.";

export interface ProjectDraft {
  repo?: string;
  name?: string;
  workspace?: string;
  channel?: string;
}

const channelInput = (optional: boolean, initial?: string): InputBlock => ({
  type: 'input',
  block_id: 'channel',
  optional,
  label: plain('Channel'),
  hint: plain(CONSENT),
  element: {
    type: 'conversations_select',
    action_id: 'channel',
    placeholder: plain('Pick a channel'),
    filter: { include: ['public', 'private'] },
    initial_conversation: initial,
  },
});

function workspaceBlocks(workspaces: Pick<WorkspaceView, 'id' | 'name'>[], chosen?: string): KnownBlock[] {
  if (!workspaces.length) return [context('You have no workspace yet, so I will make one that you own.')];
  if (workspaces.length === 1) return workspaces.map((one) => context(`It goes in the workspace ${projectName(one)}.`));
  const options = workspaces
    .slice(0, MOST_OPTIONS)
    .map(({ id, name }) => ({ text: plain(clip(inert(oneLine(name)), 75)), value: id }));
  const initial_option = options.find(({ value }) => value === chosen);
  return [
    {
      type: 'input',
      block_id: 'workspace',
      label: plain('Workspace'),
      hint: plain('Its members can see the project and give it work.'),
      element: { type: 'static_select', action_id: 'workspace', options, initial_option },
    },
  ];
}

/** `nonce` makes a form that is sent twice add one project. `problem` is mrkdwn, since it may hold a link. */
export const addProjectModal = (
  nonce: string,
  workspaces: Pick<WorkspaceView, 'id' | 'name'>[],
  draft: ProjectDraft = {},
  problem?: string,
): ModalView => ({
  type: 'modal',
  callback_id: PROJECTS.add,
  private_metadata: nonce,
  title: plain('New project'),
  submit: plain('Create'),
  close: plain('Cancel'),
  blocks: [
    ...(problem ? [section(`:warning: ${problem}`)] : []),
    {
      type: 'input',
      block_id: 'repo',
      label: plain('Repo'),
      hint: plain('As owner/repo, or its address on GitHub. Nothing is committed to it.'),
      element: { type: 'plain_text_input', action_id: 'repo', max_length: 500, initial_value: draft.repo },
    },
    {
      type: 'input',
      block_id: 'name',
      optional: true,
      label: plain('Name'),
      hint: plain("The repo's own, unless you give another."),
      element: { type: 'plain_text_input', action_id: 'name', max_length: 100, initial_value: draft.name },
    },
    channelInput(true, draft.channel),
    ...workspaceBlocks(workspaces, draft.workspace),
  ],
});

export const projectNoteModal = (title: string, paragraphs: string[]): ModalView => ({
  type: 'modal',
  title: plain(title),
  close: plain('Close'),
  blocks: paragraphs.map(section),
});

export const bindModal = (project: NamedProject): ModalView => ({
  type: 'modal',
  callback_id: PROJECTS.bind,
  private_metadata: project.id,
  title: plain('Bind a channel'),
  submit: plain('Bind'),
  close: plain('Cancel'),
  blocks: [
    section(
      `A mention in the channel will go to the coordinator of ${projectName(project)}, and I will say so there. ` +
        `If another of your projects has that channel, it loses it.`,
    ),
    channelInput(false, project.channel),
  ],
});

export const deleteProjectModal = (project: NamedProject, openTasks: number): ModalView => ({
  type: 'modal',
  callback_id: PROJECTS.delete,
  private_metadata: project.id,
  title: plain('Delete this project?'),
  submit: plain('Delete'),
  close: plain('Cancel'),
  blocks: [
    section(`This deletes ${projectName(project)} for all its members, and cannot be undone.`),
    section(
      [
        '*What goes*',
        `• Its ledger, with ${counted(openTasks, 'open task')}. Its agents stop, and its cards are withdrawn`,
        '• Its computers and their disks, with any work that was not pushed',
        '• Its settings, files, transcripts and search results',
        ...(project.channel ? [`• Its tie to ${channelName(project.channel)}`] : []),
      ].join('\n'),
    ),
    section(
      [
        '*What stays*',
        `• ${repoName(project.repo)} on GitHub, with every branch, pull request and comment`,
        '• What has been said in Slack',
        "• Its usage, and its tasks' titles and outcomes in the event log",
      ].join('\n'),
    ),
  ],
});
