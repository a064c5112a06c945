import { In } from 'typeorm';
import {
  AddMember,
  AnswerInvitation,
  CreateWorkspace,
  FindPerson,
  FindWorkspace,
  Invite,
  ListReceivedInvitations,
  ListSentInvitations,
  ListWorkspaces,
  NameDeputy,
  RecordAnswer,
  RecordInvitation,
  Refusal,
  RemoveDeputy,
  RemoveMember,
  SwitchGrants,
  WithdrawInvitation,
  WorkspaceView,
  type Invitee,
} from '#contracts';
import { handler, handlersFor, type Context } from '#eventing';
import { IdentityRows } from '../identity.rows.js';
import { invitationsTo, keyOf, workspace, type Workspace } from './workspace.js';
import { InvitationRow, MembershipRow } from './workspace.rows.js';

/** The account that a person is signed in with, or the person who is signed in with an account. */
async function aliasesOf(invitee: Invitee, { send }: Context): Promise<Invitee[]> {
  const person = await send(new FindPerson(invitee.kind === 'person' ? { id: invitee.id } : { githubId: invitee.id }));
  if (!person?.github) return [];
  return [invitee.kind === 'person' ? { kind: 'github', ...person.github } : { kind: 'person', id: person.id }];
}

async function loadByName(
  rows: { workspaceId: string }[],
  { store }: Context,
): Promise<(Workspace & { id: string })[]> {
  const ids = [...new Set(rows.map(({ workspaceId }) => workspaceId))];
  const loaded = await Promise.all(ids.map(async (id) => ({ id, state: await store.load(workspace, id) })));
  return loaded
    .flatMap(({ id, state }) => (state ? [{ id, ...state }] : []))
    .sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
}

export const workspaceHandlers = [
  ...handlersFor(workspace, [CreateWorkspace, AddMember, WithdrawInvitation, SwitchGrants, NameDeputy, RemoveDeputy]),

  handler(RemoveMember, async ({ streamId, id, data }, context) => {
    const aliases = await aliasesOf({ kind: 'person', id: data.personId }, context);
    return context.store.run(workspace, new RemoveMember(streamId, { ...data, aliases }, id));
  }),

  handler(Invite, async ({ data: { workspaceId, ...invitation } }, context) => {
    const aliases = await aliasesOf(invitation.to, context);
    const record = new RecordInvitation(workspaceId, { ...invitation, aliases }, invitation.invitationId);
    await context.store.run(workspace, record);
    return {};
  }),

  handler(AnswerInvitation, async ({ data: { workspaceId, ...answer } }, context) => {
    const aliases = await aliasesOf({ kind: 'person', id: answer.by }, context);
    if (answer.accept && !aliases.length) {
      throw new Refusal('not-signed-in', 'Sign in with GitHub in the Home tab first, and then accept.');
    }
    await context.store.run(workspace, new RecordAnswer(workspaceId, { ...answer, aliases }));
    return {};
  }),

  handler(FindWorkspace, async ({ data: { id } }, { store }) => {
    const state = await store.load(workspace, id);
    return state && WorkspaceView.parse({ id, ...state });
  }),

  handler(ListWorkspaces, async ({ data: { personId } }, context) => {
    const rows = await (await context.get(IdentityRows).current()).findBy(MembershipRow, { personId });
    const joined = (await loadByName(rows, context)).filter(({ members }) => members.includes(personId));
    return joined.map((found) => WorkspaceView.parse(found));
  }),

  handler(ListSentInvitations, async ({ data: { workspaceId, by } }, { store }) => {
    const state = await store.load(workspace, workspaceId);
    return state?.owner === by ? state.invitations : [];
  }),

  handler(ListReceivedInvitations, async ({ data: { personId } }, context) => {
    const person = { kind: 'person', id: personId } as const;
    const names = [person, ...(await aliasesOf(person, context))];
    const rows = await context.get(IdentityRows).current();
    const inviting = await loadByName(await rows.findBy(InvitationRow, { invitee: In(names.map(keyOf)) }), context);
    return inviting.flatMap((state) => {
      // One by name comes first, since they were told of it before they signed in.
      const [first] = names.flatMap((name) => invitationsTo(state, [name]));
      if (!first || state.members.includes(personId)) return [];
      return [{ workspaceId: state.id, invitationId: first.invitationId, name: state.name, owner: state.owner }];
    });
  }),
];
