import type { Button, KnownBlock, ModalView } from '@slack/types';
import type { Invitation, WorkspaceView } from '#contracts';
import { button, buttons, context, section } from './blocks.js';
import { pageOf } from './home.js';
import { escaped, mention } from './text.js';
import { confirmed, plain, target, WORKSPACE_ACTIONS, workspaceBlocks, workspaceName } from './workspaces.js';

const PAGE_SIZE = 20;

const removing = (member: string): Partial<Button> =>
  confirmed(
    'Remove',
    `Everything that runs for ${mention(member)} in this workspace's projects stops now. Their open tasks wait for another member.`,
  );

/** `nonce` makes a form that is sent twice create one workspace. */
export const createWorkspaceModal = (nonce: string): ModalView => ({
  type: 'modal',
  callback_id: WORKSPACE_ACTIONS.create,
  private_metadata: nonce,
  title: plain('Create a workspace'),
  submit: plain('Create'),
  close: plain('Cancel'),
  blocks: [
    {
      type: 'input',
      block_id: 'name',
      label: plain('Name'),
      hint: plain('You will be its owner. Only the people you invite can see it.'),
      element: { type: 'plain_text_input', action_id: 'name', max_length: 80 },
    },
  ],
});

export const inviteModal = (workspace: WorkspaceView): ModalView => ({
  type: 'modal',
  callback_id: WORKSPACE_ACTIONS.invite,
  private_metadata: workspace.id,
  title: plain('Invite someone'),
  submit: plain('Invite'),
  close: plain('Cancel'),
  blocks: [
    section(`Who should join ${workspaceName(workspace)}? Fill in one of these.`),
    {
      type: 'input',
      block_id: 'person',
      optional: true,
      label: plain('Person in Slack'),
      element: { type: 'users_select', action_id: 'person', placeholder: plain('Pick someone') },
    },
    {
      type: 'input',
      block_id: 'login',
      optional: true,
      label: plain('GitHub login'),
      hint: plain('The invitation waits for whoever signs in with that account.'),
      element: { type: 'plain_text_input', action_id: 'login', max_length: 200 },
    },
  ],
});

function shownOf<T>(all: T[], wanted: number): { rows: T[]; page: number; pages: number } {
  const { number, from, to } = pageOf(all.length, PAGE_SIZE, wanted);
  return { rows: all.slice(from, to), page: number, pages: Math.max(1, Math.ceil(all.length / PAGE_SIZE)) };
}

function pager({ page, pages }: { page: number; pages: number }, back: string, on: string, id = ''): KnownBlock[] {
  if (pages === 1) return [];
  const previous = page > 0 ? [button('Previous', back, target(id, '', page - 1))] : [];
  const next = page < pages - 1 ? [button('Next', on, target(id, '', page + 1))] : [];
  return [context(`Page ${page + 1} of ${pages}`), buttons(...previous, ...next)];
}

const listModal = (title: string, blocks: KnownBlock[]): ModalView => ({
  type: 'modal',
  title: plain(title),
  close: plain('Close'),
  blocks,
});

export function workspacesModal(user: string, workspaces: WorkspaceView[], wanted: number): ModalView {
  const shown = shownOf(workspaces, wanted);
  return listModal('Your workspaces', [
    ...shown.rows.flatMap((one) => workspaceBlocks(one, user, WORKSPACE_ACTIONS.leaveFromList)),
    ...(workspaces.length ? [] : [context('You are not in any workspace.')]),
    ...pager(shown, WORKSPACE_ACTIONS.listBack, WORKSPACE_ACTIONS.list),
  ]);
}

export function membersModal(
  user: string,
  workspace: WorkspaceView,
  invitations: Invitation[],
  wanted: number,
): ModalView {
  const { id, owner, members } = workspace;
  const shown = shownOf([...invitations.toReversed(), ...members], wanted);
  const memberRow = (member: string): KnownBlock => {
    const row = section(`${mention(member)}  ·  ${member === owner ? 'Owner' : 'Member'}`);
    if (user !== owner || member === owner) return row;
    const accessory = button('Remove', WORKSPACE_ACTIONS.remove, {
      ...target(id, member, shown.page),
      ...removing(member),
    });
    return { ...row, accessory } as KnownBlock;
  };
  const invitationRow = ({ invitationId, to }: Invitation): KnownBlock => {
    const who = to.kind === 'person' ? mention(to.id) : `\`${escaped(to.login, 100)}\` on GitHub`;
    const accessory = button('Withdraw', WORKSPACE_ACTIONS.withdraw, target(id, invitationId, shown.page));
    return { ...section(`${who}  ·  Invited`), accessory } as KnownBlock;
  };
  return listModal('Members', [
    section(workspaceName(workspace)),
    ...shown.rows.map((row) => (typeof row === 'string' ? memberRow(row) : invitationRow(row))),
    ...pager(shown, WORKSPACE_ACTIONS.membersBack, WORKSPACE_ACTIONS.members, id),
  ]);
}
