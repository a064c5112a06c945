import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { Id, parseOrRefuse, RaiseCap, Refusal, ReportUsage, SetCaps } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { capsModal, raiseModal } from '../cards/caps.js';
import { USAGE_ACTIONS, usageModal } from '../cards/usage.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';
import { parseAmount } from './amount.js';

const Raise = RaiseCap.schema.omit({ by: true }).extend({ workspaceId: Id });
const Page = z.coerce.number().int().min(0).catch(0);

function raiseCap(carried: string, by: string, limit?: number): RaiseCap {
  const { workspaceId, ...cap } = parseOrRefuse(Raise, JSON.parse(carried), 'button');
  return new RaiseCap(workspaceId, { ...cap, limit: limit ?? cap.limit, by });
}

function amountIn({ values }: Submission, field: string): number | undefined {
  const typed = values[field];
  if (typed === undefined) return undefined;
  const amount = parseAmount(typed);
  if ('problem' in amount) throw new FieldError(field, amount.problem);
  return amount.tokens;
}

const showUsage = async ({ user, value }: Press, { send }: Context): Promise<ModalView> =>
  usageModal(user, (await send(new ReportUsage({ personId: user }))).workspaces, Page.parse(value));

export const usageControls: Controls = {
  buttons: {
    [USAGE_ACTIONS.show]: showUsage,
    [USAGE_ACTIONS.showPrevious]: showUsage,
    [USAGE_ACTIONS.setCaps]: async ({ user, value }, { send, get }) => {
      const { workspaces } = await send(new ReportUsage({ personId: user }));
      const workspace = workspaces.find(({ id, owner }) => id === value && owner === user);
      if (!workspace) throw new Refusal('not-the-owner', "Only a workspace's owner can change its caps.");
      return capsModal(workspace, get(Settings).timeZone);
    },
    [USAGE_ACTIONS.raise]: async ({ user, value }, { send }) => void (await send(raiseCap(value, user))),
    [USAGE_ACTIONS.chooseRaise]: ({ value }) => Promise.resolve(raiseModal(value)),
  },

  forms: {
    [USAGE_ACTIONS.setCaps]: async (form, { send }) => {
      const caps = { workspace: amountIn(form, 'workspace'), member: amountIn(form, 'member') };
      await send(new SetCaps(form.metadata, { ...caps, by: form.user }));
    },
    [USAGE_ACTIONS.chooseRaise]: async (form, { send }) => {
      const limit = amountIn(form, 'limit');
      if (!limit) throw new FieldError('limit', 'Write a number of tokens, such as 2m.');
      await send(raiseCap(form.metadata, form.user, limit)).catch((error: unknown) => {
        throw error instanceof Refusal ? new FieldError('limit', error.message) : error;
      });
    },
  },
};
