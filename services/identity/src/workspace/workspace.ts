import { Refusal, unknownWorkspace } from '#contracts';
import type { AddMember, CreateWorkspace, RecordAnswer, RecordInvitation } from '#contracts';
import type { RemoveMember, WithdrawInvitation } from '#contracts';
import type { Invitation, InvitationOutcome, Invitee, WorkspaceEvent } from '#contracts';
import type { Decider } from '#eventing';

export interface Workspace {
  name: string;
  owner: string;
  members: string[];
  invitations: Invitation[];
}

type WorkspaceCommand =
  CreateWorkspace | AddMember | RecordInvitation | RecordAnswer | WithdrawInvitation | RemoveMember;

export const keyOf = ({ kind, id }: Invitee): string => `${kind}:${id}`;

export const invitationsTo = ({ invitations }: Workspace, names: Invitee[]): Invitation[] =>
  invitations.filter(({ to }) => names.map(keyOf).includes(keyOf(to)));

const notOpen = (): Refusal => new Refusal('unknown-invitation', 'That invitation is no longer open.');

const closed = (invitation: Invitation, outcome: InvitationOutcome): WorkspaceEvent => ({
  type: 'workspace.invitation-closed',
  data: { ...invitation, outcome },
});

function asMember(state: Workspace | undefined, personId: string): Workspace {
  if (!state?.members.includes(personId)) throw unknownWorkspace();
  return state;
}

function asOwner(state: Workspace | undefined, personId: string): Workspace {
  const found = asMember(state, personId);
  if (found.owner !== personId) throw new Refusal('not-the-owner', "Only the workspace's owner can do that.");
  return found;
}

function invite(state: Workspace, { invitationId, to, aliases }: RecordInvitation['data']): WorkspaceEvent[] {
  const names = [to, ...aliases];
  if (names.some((name) => name.kind === 'person' && state.members.includes(name.id))) {
    throw new Refusal('already-a-member', 'They are already a member.');
  }
  if (invitationsTo(state, names).length) throw new Refusal('already-invited', 'They already have an invitation.');
  return [{ type: 'workspace.invited', data: { invitationId, to } }];
}

/** Someone invited both by name and by login answers both at once. */
function answer(state: Workspace | undefined, data: RecordAnswer['data']): WorkspaceEvent[] {
  const { invitationId, by, accept, aliases } = data;
  if (accept && state?.members.includes(by)) return []; // People double-click.
  const theirs = state ? invitationsTo(state, [{ kind: 'person', id: by }, ...aliases]) : [];
  if (!theirs.some((invitation) => invitation.invitationId === invitationId)) throw notOpen();
  const closings = theirs.map((invitation) => closed(invitation, accept ? 'accepted' : 'declined'));
  return accept ? [...closings, { type: 'workspace.member-added', data: { personId: by } }] : closings;
}

function remove(state: Workspace | undefined, { personId, by, aliases }: RemoveMember['data']): WorkspaceEvent[] {
  const found = by === personId ? asMember(state, by) : asOwner(state, by);
  if (personId === found.owner) throw new Refusal('owner-stays', 'The owner cannot leave their workspace.');
  if (!found.members.includes(personId)) return [];
  // An invitation to an account that they signed in with later would let them straight back in.
  const leftOver = invitationsTo(found, aliases).map((invitation) => closed(invitation, 'withdrawn'));
  return [...leftOver, { type: 'workspace.member-removed', data: { personId, by } }];
}

export const workspace: Decider<Workspace, WorkspaceCommand, WorkspaceEvent> = {
  name: 'workspace',

  decide(state, { type, data }) {
    switch (type) {
      case 'workspace.create':
        return state ? [] : [{ type: 'workspace.created', data }];
      case 'workspace.add-member':
        if (asOwner(state, data.by).members.includes(data.personId)) return [];
        return [{ type: 'workspace.member-added', data: { personId: data.personId } }];
      case 'workspace.record-invitation':
        return invite(asOwner(state, data.by), data);
      case 'workspace.record-answer':
        return answer(state, data);
      case 'workspace.withdraw': {
        const open = asOwner(state, data.by).invitations.find((one) => one.invitationId === data.invitationId);
        if (!open) throw notOpen();
        return [closed(open, 'withdrawn')];
      }
      case 'workspace.remove-member':
        return remove(state, data);
    }
  },

  evolve(state, { type, data }) {
    if (type === 'workspace.created') return { ...data, members: [data.owner], invitations: [] };
    if (!state) return undefined;
    switch (type) {
      case 'workspace.invited':
        return { ...state, invitations: [...state.invitations, data] };
      case 'workspace.invitation-closed':
        return { ...state, invitations: state.invitations.filter((one) => one.invitationId !== data.invitationId) };
      case 'workspace.member-added':
        return { ...state, members: [...state.members, data.personId] };
      case 'workspace.member-removed':
        return { ...state, members: state.members.filter((id) => id !== data.personId) };
    }
  },
};
