import type { KnownBlock, ModalView } from '@slack/types';
import type { Invitation, ReceivedInvitation, WorkspaceView } from '#contracts';
import type { Text } from './blocks.js';
import type { Sample } from './samples.js';
import { createWorkspaceModal, inviteModal, membersModal, workspacesModal } from './workspace-modals.js';
import { closedInvitationCard, invitationCard, removalNotice, workspacesBlocks } from './workspaces.js';

const owner = 'U0000000001';
const members = Array.from({ length: 50 }, (_, index) => `U${String(index + 1).padStart(10, '0')}`);
const workspace: WorkspaceView = { id: 'acme', name: 'Acme', owner, members };
const workspaces = members.map((first, index) => ({ ...workspace, id: `team-${index}`, owner: first }));
const received: ReceivedInvitation = { workspaceId: 'acme', invitationId: 'one', name: 'Acme', owner };
const sent: Invitation[] = [
  { invitationId: 'one', to: { kind: 'person', id: 'U0000000099' } },
  { invitationId: 'two', to: { kind: 'github', id: 583231, login: 'octocat' } },
];

const message = (name: string, { blocks = [] }: Text): Sample => ({ name, surface: 'message', blocks });
const modal = (name: string, { blocks }: ModalView): Sample => ({
  name,
  surface: 'modal',
  blocks: blocks as KnownBlock[],
});

export const WORKSPACE_SAMPLES: Sample[] = [
  message('invitation', invitationCard(received)),
  message('invitation that was withdrawn', closedInvitationCard(workspace, 'withdrawn')),
  message('removal from a workspace', removalNotice(workspace)),
  modal('new workspace', createWorkspaceModal('nonce')),
  modal('new invitation', inviteModal(workspace)),
  modal('members', membersModal(owner, workspace, sent, 0)),
  modal('all workspaces', workspacesModal(owner, workspaces, 1)),
  {
    name: 'workspaces in App Home',
    surface: 'home',
    blocks: workspacesBlocks(owner, {
      signedIn: true,
      invitations: Array<ReceivedInvitation>(4).fill(received),
      workspaces,
    }),
  },
];
