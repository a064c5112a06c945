import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import {
  AnswerInvitation,
  CreateWorkspace,
  FindPerson,
  Id,
  idFrom,
  Invite,
  ListSentInvitations,
  ListWorkspaces,
  Refusal,
  RemoveMember,
  unknownWorkspace,
  WithdrawInvitation,
  type WorkspaceView,
} from '#contracts';
import type { Context } from '#eventing';
import { createWorkspaceModal, inviteModal, membersModal, workspacesModal } from '../cards/workspace-modals.js';
import { WORKSPACE_ACTIONS as ACTIONS } from '../cards/workspaces.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { inviteeOf, objectionToMember } from './invitee.js';

const Page = z.coerce.number().int().min(0).catch(0);
/** What is no id at all names nothing, and gets the same answer as any id that does. */
const AnyId = Id.catch('-');

export function targetOf({ value }: Press): { workspaceId: string; item: string; page: number } {
  const [workspaceId, item, page] = value.split('/');
  return { workspaceId: AnyId.parse(workspaceId), item: AnyId.parse(item), page: Page.parse(page) };
}

export async function workspaceOf(user: string, id: string, { send }: Context): Promise<WorkspaceView> {
  const found = (await send(new ListWorkspaces({ personId: user }))).find((workspace) => workspace.id === id);
  if (!found) throw unknownWorkspace();
  return found;
}

async function showMembers(press: Press, context: Context): Promise<ModalView> {
  const { workspaceId, page } = targetOf(press);
  const workspace = await workspaceOf(press.user, workspaceId, context);
  const invitations = await context.send(new ListSentInvitations({ workspaceId, by: press.user }));
  return membersModal(press.user, workspace, invitations, page);
}

const showWorkspaces = async (press: Press, { send }: Context): Promise<ModalView> =>
  workspacesModal(press.user, await send(new ListWorkspaces({ personId: press.user })), targetOf(press).page);

async function answer(press: Press, accept: boolean, context: Context): Promise<void> {
  const { workspaceId, item: invitationId } = targetOf(press);
  // An invitation by login is made before anyone knows who will sign in with it.
  const objection = accept && (await objectionToMember(press.user, context));
  if (objection) throw new Refusal('cannot-join', objection);
  await context.send(new AnswerInvitation({ workspaceId, invitationId, by: press.user, accept }));
}

async function leave(press: Press, { send }: Context): Promise<void> {
  await send(new RemoveMember(targetOf(press).workspaceId, { personId: press.user, by: press.user }));
}

export const workspaceControls: Controls = {
  buttons: {
    [ACTIONS.create]: async () => createWorkspaceModal(randomUUID()),
    [ACTIONS.list]: showWorkspaces,
    [ACTIONS.listBack]: showWorkspaces,
    [ACTIONS.members]: showMembers,
    [ACTIONS.membersBack]: showMembers,
    [ACTIONS.accept]: (press, context) => answer(press, true, context),
    [ACTIONS.decline]: (press, context) => answer(press, false, context),
    [ACTIONS.leave]: leave,

    [ACTIONS.invite]: async (press, context) =>
      inviteModal(await workspaceOf(press.user, targetOf(press).workspaceId, context)),

    async [ACTIONS.leaveFromList](press, context) {
      await leave(press, context);
      return showWorkspaces(press, context);
    },

    async [ACTIONS.withdraw](press, context) {
      const { workspaceId, item: invitationId } = targetOf(press);
      await context.send(new WithdrawInvitation(workspaceId, { invitationId, by: press.user }));
      return showMembers(press, context);
    },

    async [ACTIONS.remove](press, context) {
      const { workspaceId, item: personId } = targetOf(press);
      await context.send(new RemoveMember(workspaceId, { personId, by: press.user }));
      return showMembers(press, context);
    },
  },

  forms: {
    async [ACTIONS.create]({ user, metadata, values: { name } }, context) {
      const { send } = context;
      if (!name) throw new FieldError('name', 'Give the workspace a name.');
      if (!(await send(new FindPerson({ id: user })))?.github) {
        throw new Refusal('not-signed-in', 'Sign in with GitHub in the Home tab first.');
      }
      const objection = await objectionToMember(user, context);
      if (objection) throw new Refusal('may-not-join', objection);
      // The id holds its maker's, so nobody can test for a workspace by trying to make it again.
      await send(new CreateWorkspace(idFrom('workspace', user, metadata), { name, owner: user }));
    },

    async [ACTIONS.invite](submission, context) {
      const { user: by, metadata } = submission;
      const workspace = await workspaceOf(by, metadata, context);
      const to = await inviteeOf(submission, context);
      const workspaceId = workspace.id;
      await context.send(new Invite({ workspaceId, invitationId: randomUUID(), to, by })).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        throw new FieldError(to.kind === 'person' ? 'person' : 'login', error.message);
      });
      // The newest invitation comes first, so this shows that it was made.
      return membersModal(by, workspace, await context.send(new ListSentInvitations({ workspaceId, by })), 0);
    },
  },
};
