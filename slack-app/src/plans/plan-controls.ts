import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { ApprovePlan, DiscardPlan, FindProject, Id, RetryPlan, ReturnToPlanning, StopPlan } from '#contracts';
import type { Context } from '#eventing';
import { PLAN_ACTIONS } from '../cards/plan-buttons.js';
import { planModal, returnModal, STEPS_PER_PAGE } from '../cards/plan-modal.js';
import { backOf, pageOf } from '../cards/plan-parts.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { Count, hasDeparted, partsOf, planFor, readSteps, requireRequester } from './load.js';

const Counted = z.tuple([Id, Count]);

async function review(user: string, planId: string, page: number, context: Context): Promise<ModalView> {
  const plan = await planFor(user, planId, context);
  const outlines = pageOf(plan.steps, page, STEPS_PER_PAGE);
  const project = await context.send(new FindProject({ id: plan.projectId }));
  return planModal(
    plan,
    { ...outlines, items: await readSteps(outlines.items, context) },
    {
      project: project?.name ?? '',
      goal: plan.goal && (await context.texts.read(plan.goal)),
      departed: await hasDeparted(plan, context),
    },
  );
}

const turnPage = ({ user, value }: Press, context: Context): Promise<ModalView> =>
  review(user, ...partsOf(Counted, value), context);

/** In a modal, that then shows how the plan stands. */
const ordering =
  (orderOf: (value: string, by: string) => ApprovePlan | DiscardPlan | RetryPlan | StopPlan) =>
  async ({ user, value, inModal }: Press, context: Context): Promise<ModalView | void> => {
    const order = orderOf(value, user);
    await context.send(order);
    if (inModal) return review(user, order.data.planId, 0, context);
  };

export const planControls: Controls = {
  buttons: {
    [PLAN_ACTIONS.review]: turnPage,
    [backOf(PLAN_ACTIONS.review)]: turnPage,
    [PLAN_ACTIONS.approve]: ordering((value, by) => {
      const [planId, version] = partsOf(Counted, value);
      return new ApprovePlan({ planId, by, version });
    }),
    [PLAN_ACTIONS.discard]: ordering((planId, by) => new DiscardPlan({ planId, by })),
    [PLAN_ACTIONS.stop]: ordering((planId, by) => new StopPlan({ planId, by })),
    [PLAN_ACTIONS.retry]: ordering((planId, by) => new RetryPlan({ planId, by })),
    [PLAN_ACTIONS.return]: async ({ user, value }, context) => {
      const plan = await planFor(user, value, context);
      if (!(await hasDeparted(plan, context))) requireRequester(plan, user, 'return it to planning');
      return returnModal(plan, randomUUID());
    },
  },

  forms: {
    [PLAN_ACTIONS.return]: async ({ user, metadata, values: { reason } }, { send }) => {
      if (!reason) throw new FieldError('reason', 'Say what should change.');
      const [planId, noteId] = partsOf(z.tuple([Id, Id]), metadata);
      await send(new ReturnToPlanning({ planId, by: user, noteId, reason }));
    },
  },
};
