import type { Button, KnownBlock, PlainTextElement } from '@slack/types';
import type { InvitationOutcome, ReceivedInvitation, WorkspaceView } from '#contracts';
import { button, buttons, context, header, section, type Text } from './blocks.js';
import { counted, escaped, mention, oneLine } from './text.js';

export const WORKSPACE_ACTIONS = {
  create: 'workspace.create',
  list: 'workspace.list',
  listBack: 'workspace.list-back',
  members: 'workspace.members',
  membersBack: 'workspace.members-back',
  approvals: 'workspace.approvals',
  invite: 'workspace.invite',
  accept: 'workspace.accept',
  decline: 'workspace.decline',
  withdraw: 'workspace.withdraw',
  remove: 'workspace.remove',
  leave: 'workspace.leave',
  leaveFromList: 'workspace.leave-from-list',
} as const;

// With two blocks each, and four for the rest, the section keeps to its twenty.
const HOME_INVITATIONS = 3;
const HOME_WORKSPACES = 5;
const NAMED_MEMBERS = 8;

export const plain = (text: string): PlainTextElement => ({ type: 'plain_text', text });

export const workspaceName = ({ name }: { name: string }): string => `*${escaped(oneLine(name), 300)}*`;

/** What a button is about: a workspace, and perhaps a member or an invitation of it, on a page of a list. */
export const target = (workspaceId: string, item = '', page = 0): { value: string } => ({
  value: `${workspaceId}/${item}/${page}`,
});

export const confirmed = (verb: string, consequence: string): Partial<Button> => ({
  style: 'danger',
  confirm: {
    title: plain('Are you sure?'),
    text: { type: 'mrkdwn', text: consequence, verbatim: true },
    confirm: plain(verb),
    deny: plain('Cancel'),
    style: 'danger',
  },
});

const leaving = ({ name }: WorkspaceView): Partial<Button> =>
  confirmed(
    'Leave',
    `Everything that runs for you in the projects of *${escaped(oneLine(name), 150)}* stops now. To come back you need a new invitation.`,
  );

/** Names need not be unique, so the owner is always shown. */
export function workspaceBlocks(workspace: WorkspaceView, user: string, leave: string): KnownBlock[] {
  const { id, owner, members } = workspace;
  const others = members.filter((member) => member !== owner);
  const unnamed = others.length - NAMED_MEMBERS;
  const names = [`${mention(owner)} (owner)`, ...others.slice(0, NAMED_MEMBERS).map(mention)].join(', ');
  const rest = unnamed > 0 ? ` and ${unnamed} more` : '';
  return [
    section(`${workspaceName(workspace)}  ·  ${counted(members.length, 'member')}\n${names}${rest}`),
    buttons(
      button('Members', WORKSPACE_ACTIONS.members, target(id)),
      button('Approvals', WORKSPACE_ACTIONS.approvals, target(id)),
      user === owner
        ? button('Invite', WORKSPACE_ACTIONS.invite, target(id))
        : button('Leave', leave, { ...target(id), ...leaving(workspace) }),
    ),
  ];
}

const invitationLine = (invitation: Pick<WorkspaceView, 'name' | 'owner'>): string =>
  `${mention(invitation.owner)} invited you to the workspace ${workspaceName(invitation)}.`;

export function invitationBlocks(invitation: ReceivedInvitation): KnownBlock[] {
  const about = target(invitation.workspaceId, invitation.invitationId);
  return [
    section(invitationLine(invitation)),
    buttons(
      button('Accept', WORKSPACE_ACTIONS.accept, { ...about, style: 'primary' }),
      button('Decline', WORKSPACE_ACTIONS.decline, about),
    ),
  ];
}

export const invitationCard = (invitation: ReceivedInvitation): Text => ({
  text: invitationLine(invitation),
  blocks: invitationBlocks(invitation),
});

const OUTCOMES: Record<InvitationOutcome, string> = {
  accepted: 'You accepted.',
  declined: 'You declined.',
  withdrawn: 'The invitation was withdrawn.',
};

export function closedInvitationCard(workspace: WorkspaceView, outcome: InvitationOutcome): Text {
  const line = invitationLine(workspace);
  return { text: `${line} ${OUTCOMES[outcome]}`, blocks: [section(line), context(OUTCOMES[outcome])] };
}

export function removalNotice(workspace: WorkspaceView): Text {
  const text =
    `${mention(workspace.owner)} removed you from the workspace ${workspaceName(workspace)}. ` +
    'What was running for you in its projects has stopped. Your own bot and your other workspaces are as they were.';
  return { text, blocks: [section(text)] };
}

export function workspacesBlocks(
  user: string,
  {
    signedIn,
    invitations,
    workspaces,
  }: { signedIn: boolean; invitations: ReceivedInvitation[]; workspaces: WorkspaceView[] },
): KnownBlock[] {
  if (!signedIn && !invitations.length && !workspaces.length) return [];
  const unseen = invitations.length - HOME_INVITATIONS;
  const controls = [
    ...(signedIn ? [button('Create a workspace', WORKSPACE_ACTIONS.create)] : []),
    ...(workspaces.length > HOME_WORKSPACES
      ? [button(`All ${workspaces.length} workspaces`, WORKSPACE_ACTIONS.list)]
      : []),
  ];
  return [
    header('Workspaces'),
    ...invitations.slice(0, HOME_INVITATIONS).flatMap(invitationBlocks),
    ...(unseen > 0 ? [context(`${counted(unseen, 'more invitation')} will show as you answer these.`)] : []),
    ...workspaces.slice(0, HOME_WORKSPACES).flatMap((one) => workspaceBlocks(one, user, WORKSPACE_ACTIONS.leave)),
    ...(workspaces.length ? [] : [context('A workspace is a team that shares projects. You are not in one yet.')]),
    ...(controls.length ? [buttons(...controls)] : []),
  ];
}
