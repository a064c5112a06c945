import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { DecideAmendment, Id, Refusal, type AmendmentView, type PlanView } from '#contracts';
import type { Context } from '#eventing';
import { amendmentModal, declineModal } from '../cards/plan-amendment.js';
import { PLAN_ACTIONS } from '../cards/plan-buttons.js';
import { backOf } from '../cards/plan-parts.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { Count, partsOf, planFor, readAmendment, requireRequester } from './load.js';

interface Named {
  planId: string;
  amendmentId: string;
}

/** An amendment, and the difference that its button was shown with. */
const Seen = z.tuple([Id, Id, Id]).transform(([planId, amendmentId, digest]) => ({ planId, amendmentId, digest }));

async function find(user: string, named: Named, context: Context): Promise<[PlanView, AmendmentView]> {
  const plan = await planFor(user, named.planId, context);
  const amendment = plan.amendments.find(({ amendmentId }) => amendmentId === named.amendmentId);
  if (!amendment) throw new Refusal('unknown-amendment', 'There is no such amendment.');
  return [plan, amendment];
}

async function review(user: string, named: Named, page: number, context: Context): Promise<ModalView> {
  const [plan, amendment] = await find(user, named, context);
  return amendmentModal(plan, amendment, await readAmendment(amendment, context), page);
}

function turnPage({ user, value }: Press, context: Context): Promise<ModalView> {
  const [planId, amendmentId, page] = partsOf(z.tuple([Id, Id, Count]), value);
  return review(user, { planId, amendmentId }, page, context);
}

const deciding =
  (approved: boolean) =>
  async ({ user, value, inModal }: Press, context: Context): Promise<ModalView | void> => {
    const seen = partsOf(Seen, value);
    await context.send(new DecideAmendment({ ...seen, by: user, approved }));
    if (inModal) return review(user, seen, 0, context);
  };

export const amendmentControls: Controls = {
  buttons: {
    [PLAN_ACTIONS.amendment]: turnPage,
    [backOf(PLAN_ACTIONS.amendment)]: turnPage,
    [PLAN_ACTIONS.amend]: deciding(true),
    [PLAN_ACTIONS.decline]: deciding(false),
    [PLAN_ACTIONS.explain]: async ({ user, value }, context) => {
      const seen = partsOf(Seen, value);
      const [plan, amendment] = await find(user, seen, context);
      requireRequester(plan, user, 'decide on its amendments');
      return amendment.status === 'open' ? declineModal(plan, amendment) : review(user, seen, 0, context);
    },
  },

  forms: {
    [PLAN_ACTIONS.explain]: async ({ user, metadata, values: { note } }, { send }) => {
      if (!note) throw new FieldError('note', 'Write a reason.');
      await send(new DecideAmendment({ ...partsOf(Seen, metadata), by: user, approved: false, note }));
    },
  },
};
