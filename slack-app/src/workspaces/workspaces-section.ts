import type { KnownBlock } from '@slack/types';
import { FindPerson, ListReceivedInvitations, ListWorkspaces, type ReceivedInvitation } from '#contracts';
import type { Context } from '#eventing';
import { invitationBlocks, workspacesBlocks } from '../cards/workspaces.js';
import type { Rows } from '../home/list.js';
import { objectionToMember } from './invitee.js';

/** None for someone who could not accept, such as a guest who signs in with an invited account. */
export async function invitationsFor(personId: string, context: Context): Promise<ReceivedInvitation[]> {
  const invitations = await context.send(new ListReceivedInvitations({ personId }));
  return invitations.length && (await objectionToMember(personId, context)) ? [] : invitations;
}

export async function workspacesSection(user: string, context: Context): Promise<KnownBlock[]> {
  const [person, invitations, workspaces] = await Promise.all([
    context.send(new FindPerson({ id: user })),
    invitationsFor(user, context),
    context.send(new ListWorkspaces({ personId: user })),
  ]);
  return workspacesBlocks(user, { signedIn: person?.github !== undefined, invitations, workspaces });
}

export const receivedInvitations: Rows = async (user, context) =>
  (await invitationsFor(user, context)).map((invitation) => () => invitationBlocks(invitation));
