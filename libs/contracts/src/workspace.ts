import { z } from 'zod';
import { Id, Title } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { Refusal } from './refusal.js';

const workspace = z.object({ name: Title, owner: Id });
const member = z.object({ personId: Id });

/** Logins change hands, so an account is known by its id. The login is only for showing. */
export const Invitee = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('person'), id: Id }),
  z.object({ kind: z.literal('github'), id: z.number().int(), login: z.string() }),
]);
export type Invitee = z.infer<typeof Invitee>;

export const Invitation = z.object({ invitationId: Id, to: Invitee });
export type Invitation = z.infer<typeof Invitation>;

export const InvitationOutcome = z.enum(['accepted', 'declined', 'withdrawn']);
export type InvitationOutcome = z.infer<typeof InvitationOutcome>;

const inviting = Invitation.extend({ by: Id });
const answer = z.object({ invitationId: Id, by: Id, accept: z.boolean() });
/** The other ways in which the same person can be invited. */
const aliases = { aliases: z.array(Invitee) };

export class CreateWorkspace extends command('workspace.create', workspace) {}
/** Skips the invitation, so it is only for seeding. */
export class AddMember extends command('workspace.add-member', member.extend({ by: Id })) {}
export class RecordInvitation extends command('workspace.record-invitation', inviting.extend(aliases)) {}
export class RecordAnswer extends command('workspace.record-answer', answer.extend(aliases)) {}
export class WithdrawInvitation extends command('workspace.withdraw', z.object({ invitationId: Id, by: Id })) {}
/** Members leave by removing themselves. */
export class RemoveMember extends command(
  'workspace.remove-member',
  member.extend({ by: Id, aliases: aliases.aliases.default([]) }),
) {}

const grantSwitch = z.object({ on: z.boolean(), by: Id });
const deputy = member.extend({ by: Id });

/** Whether a push can be approved for its whole task. */
export class SwitchGrants extends command('workspace.switch-grants', grantSwitch) {}
export class NameDeputy extends command('workspace.name-deputy', deputy) {}
export class RemoveDeputy extends command('workspace.remove-deputy', deputy) {}

export const WorkspaceEvent = z.discriminatedUnion('type', [
  event('workspace.created', workspace),
  event('workspace.invited', Invitation),
  event('workspace.invitation-closed', Invitation.extend({ outcome: InvitationOutcome })),
  event('workspace.member-added', member),
  event('workspace.grants-switched', grantSwitch),
  event('workspace.deputy-named', deputy),
  event('workspace.deputy-removed', deputy),
  /** They may have joined again by the time a reactor sees this, so ask before ending anything of theirs. */
  event('workspace.member-removed', member.extend({ by: Id })),
]);
export type WorkspaceEvent = z.infer<typeof WorkspaceEvent>;

export class Invite extends action('workspace.invite', inviting.extend({ workspaceId: Id }), Nothing) {}
/** Only someone who is signed in can accept. */
export class AnswerInvitation extends action('workspace.answer', answer.extend({ workspaceId: Id }), Nothing) {}

/** An outsider gets this same answer whether or not the workspace exists. */
export const unknownWorkspace = (): Refusal => new Refusal('unknown-workspace', 'There is no such workspace.');

export const WorkspaceView = workspace.extend({
  id: Id,
  members: z.array(Id),
  grantsOff: z.boolean().optional(),
  /** The members who may answer other members' pushes and pull requests. */
  deputies: z.array(Id).optional(),
});
export type WorkspaceView = z.infer<typeof WorkspaceView>;

/** The workspaces a person is in, by name. An id that a person gives is looked up here and nowhere else. */
export class ListWorkspaces extends query('workspace.list', z.object({ personId: Id }), z.array(WorkspaceView)) {}
/** For an id from an event or a project. It checks nobody's membership. */
export class FindWorkspace extends query('workspace.find', z.object({ id: Id }), WorkspaceView.optional()) {}

export const ReceivedInvitation = workspace.extend({ workspaceId: Id, invitationId: Id });
export type ReceivedInvitation = z.infer<typeof ReceivedInvitation>;

/** One for each workspace that waits for this person's answer. */
export class ListReceivedInvitations extends query(
  'workspace.received-invitations',
  z.object({ personId: Id }),
  z.array(ReceivedInvitation),
) {}
/** Empty for anyone but the owner. */
export class ListSentInvitations extends query(
  'workspace.sent-invitations',
  z.object({ workspaceId: Id, by: Id }),
  z.array(Invitation),
) {}
