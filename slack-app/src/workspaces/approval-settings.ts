import type { ModalView } from '@slack/types';
import { ListStandingGrants, NameDeputy, Refusal, RemoveDeputy, RevokeGrant, SwitchGrants } from '#contracts';
import type { Message } from '#contracts';
import type { Context } from '#eventing';
import { approvalSettingsModal, DEPUTY_FIELD, deputyModal, GRANT_ACTIONS } from '../cards/grants.js';
import { WORKSPACE_ACTIONS } from '../cards/workspaces.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { targetOf, workspaceOf } from './workspace-controls.js';

async function show(user: string, workspaceId: string, context: Context): Promise<ModalView> {
  const workspace = await workspaceOf(user, workspaceId, context);
  const grants = await context.send(new ListStandingGrants({ workspaceId, personId: user }));
  return approvalSettingsModal(user, workspace, grants);
}

const changing =
  (order: (workspaceId: string, by: string, item: string) => Message) =>
  async (press: Press, context: Context): Promise<ModalView> => {
    const { workspaceId, item } = targetOf(press);
    await context.send(order(workspaceId, press.user, item));
    return show(press.user, workspaceId, context);
  };

export const approvalSettingsControls: Controls = {
  buttons: {
    [WORKSPACE_ACTIONS.approvals]: (press, context) => show(press.user, targetOf(press).workspaceId, context),
    [GRANT_ACTIONS.turnOn]: changing((id, by) => new SwitchGrants(id, { on: true, by })),
    [GRANT_ACTIONS.turnOff]: changing((id, by) => new SwitchGrants(id, { on: false, by })),
    [GRANT_ACTIONS.removeDeputy]: changing((id, by, personId) => new RemoveDeputy(id, { personId, by })),
    [GRANT_ACTIONS.revokeListed]: changing((_id, by, cardId) => new RevokeGrant({ cardId, by })),
    [GRANT_ACTIONS.nameDeputy]: async (press, context) =>
      deputyModal(await workspaceOf(press.user, targetOf(press).workspaceId, context)),
  },

  forms: {
    async [GRANT_ACTIONS.nameDeputy]({ user: by, metadata, values }, context) {
      const { id } = await workspaceOf(by, metadata, context);
      const personId = values[DEPUTY_FIELD];
      if (!personId) throw new FieldError(DEPUTY_FIELD, 'Pick a member.');
      await context.send(new NameDeputy(id, { personId, by })).catch((error: unknown) => {
        throw error instanceof Refusal ? new FieldError(DEPUTY_FIELD, error.message) : error;
      });
      return show(by, id, context);
    },
  },
};
