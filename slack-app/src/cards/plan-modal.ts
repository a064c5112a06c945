import type { PlanView, WholeStep } from '#contracts';
import { context, section } from './blocks.js';
import { PLAN_ACTIONS, planButtons } from './plan-buttons.js';
import { formOf, modalOf, pager, remarkInput, type Modal, type Paged } from './plan-parts.js';
import { hasBegun, stepPassage } from './plan-steps.js';
import { failedStarts, planFacts, planHeading, type PlanDetails } from './plan.js';

export const STEPS_PER_PAGE = 12;

type Surroundings = Pick<PlanDetails, 'project' | 'goal' | 'departed'>;

/** The plan with nothing shortened, and every order that it takes. */
export function planModal(plan: PlanView, steps: Paged<WholeStep>, { project, goal, departed }: Surroundings): Modal {
  const statuses = new Map(hasBegun(plan) ? plan.steps.map(({ id, status }) => [id, status]) : []);
  return modalOf(`Plan ${plan.number}`, [
    ...planHeading(plan, departed),
    planFacts(plan, project),
    ...failedStarts(plan),
    ...(goal && !steps.page ? [{ quote: goal }] : []),
    { type: 'divider' },
    ...steps.items.map((step) => stepPassage(step, statuses.get(step.id))),
    ...pager(steps, PLAN_ACTIONS.review, plan.id),
    { type: 'divider' },
    planButtons(plan, { departed, inModal: true }),
  ]);
}

export const returnModal = ({ id, number }: PlanView, noteId: string): Modal =>
  formOf('Return to planning', 'Return', { id: PLAN_ACTIONS.return, about: `${id}:${noteId}` }, [
    section(`Plan ${number} becomes a draft, and the coordinator revises it. Nothing runs until you approve it again.`),
    remarkInput('reason', 'What should change, and why?'),
    context('Steps that stay as they are keep their results and their work so far.'),
  ]);
