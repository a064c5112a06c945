import { Refusal, unknownWorkspace } from '#contracts';
import type { AddMember, CreateWorkspace, RecordAnswer, RecordInvitation } from '#contracts';
import type { NameDeputy, RemoveDeputy, RemoveMember, SwitchGrants, WithdrawInvitation } from '#contracts';
import type { Invitation, InvitationOutcome, Invitee, WorkspaceEvent } from '#contracts';
import type { Decider } from '#eventing';

export interface Workspace {
  name: string;
  owner: string;
  members: string[];
  invitations: Invitation[];
  grantsOff?: boolean;
  deputies?: string[];
}

type WorkspaceCommand =
  | CreateWorkspace
  | AddMember
  | RecordInvitation
  | RecordAnswer
  | WithdrawInvitation
  | RemoveMember
  | SwitchGrants
  | NameDeputy
  | RemoveDeputy;

/** A reminder goes to each, and one modal lists them all. */
const MAX_DEPUTIES = 20;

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

function nameDeputy({ members, deputies = [] }: Workspace, data: NameDeputy['data']): WorkspaceEvent[] {
  if (deputies.includes(data.personId)) return [];
  if (!members.includes(data.personId)) {
    throw new Refusal('not-a-member', 'A deputy must be a member of the workspace. Invite them first.');
  }
  if (deputies.length >= MAX_DEPUTIES) {
    throw new Refusal('too-many-deputies', `A workspace can have ${MAX_DEPUTIES} deputies at most.`);
  }
  return [{ type: 'workspace.deputy-named', data }];
}

const without = (people: string[], personId: string): string[] => people.filter((id) => id !== personId);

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
      case 'workspace.switch-grants':
        return data.on === !asOwner(state, data.by).grantsOff ? [] : [{ type: 'workspace.grants-switched', data }];
      case 'workspace.name-deputy':
        return nameDeputy(asOwner(state, data.by), data);
      case 'workspace.remove-deputy':
        if (!asOwner(state, data.by).deputies?.includes(data.personId)) return [];
        return [{ type: 'workspace.deputy-removed', data }];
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
        return {
          ...state,
          members: without(state.members, data.personId),
          deputies: state.deputies && without(state.deputies, data.personId),
        };
      case 'workspace.grants-switched':
        return { ...state, grantsOff: !data.on };
      case 'workspace.deputy-named':
        return { ...state, deputies: [...(state.deputies ?? []), data.personId] };
      case 'workspace.deputy-removed':
        return { ...state, deputies: without(state.deputies ?? [], data.personId) };
    }
  },
};
