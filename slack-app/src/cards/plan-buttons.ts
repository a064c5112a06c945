import type { Button, KnownBlock } from '@slack/types';
import type { PlanView } from '#contracts';
import { button, buttons } from './blocks.js';
import { planMoreButton } from './saved-plans.js';
import { planPageButton } from './watch.js';
import { confirmed } from './workspaces.js';

export const PLAN_ACTIONS = {
  review: 'plan.review',
  approve: 'plan.approve',
  discard: 'plan.discard',
  stop: 'plan.stop',
  retry: 'plan.retry',
  return: 'plan.return',
  feedback: 'plan.feedback',
  notes: 'plan.notes',
  resolve: 'plan.resolve',
  revise: 'plan.revise',
  amendment: 'plan.amendment',
  amend: 'plan.amendment.approve',
  decline: 'plan.amendment.decline',
  explain: 'plan.amendment.explain',
  checkpoint: 'plan.checkpoint',
  pass: 'plan.checkpoint.approve',
  reject: 'plan.checkpoint.reject',
} as const;

export const reviewPlanButton = (planId: string, label = 'Review'): Button =>
  button(label, PLAN_ACTIONS.review, { value: `${planId}:0` });

export const reviewAmendmentButton = (planId: string, amendmentId: string, label = 'Review'): Button =>
  button(label, PLAN_ACTIONS.amendment, { value: `${planId}:${amendmentId}:0` });

export const reviewCheckpointButton = (planId: string, stepId: string, attempt: number): Button =>
  button('Review', PLAN_ACTIONS.checkpoint, { value: `${planId}:${stepId}:${attempt}` });

export const retryButton = (value: string, label = 'Retry'): Button =>
  button(label, PLAN_ACTIONS.retry, { value, style: 'primary' });

export const returnButton = (value: string): Button => button('Return to planning', PLAN_ACTIONS.return, { value });

export const feedbackButton = ({ id: value, status }: PlanView): Button =>
  button(status === 'draft' ? 'Give feedback' : 'Add note', PLAN_ACTIONS.feedback, { value });

function ordersFor(plan: PlanView, departed: boolean): Button[] {
  const { id: value, version, status, steps } = plan;
  const discard = button('Discard', PLAN_ACTIONS.discard, {
    value,
    ...confirmed('Discard', 'It cannot be run again, and its unfinished tasks are abandoned. Pull requests stay.'),
  });
  const stop = button('Stop', PLAN_ACTIONS.stop, { value });
  const [feedback, back] = [feedbackButton(plan), returnButton(value)];
  switch (status) {
    case 'draft': {
      const approve = button('Approve', PLAN_ACTIONS.approve, { value: `${value}:${version}`, style: 'primary' });
      return [departed ? back : approve, feedback, discard];
    }
    case 'running':
      return [...(steps.some((step) => step.status === 'start-failed') ? [retryButton(value)] : []), stop, feedback];
    case 'paused':
      return [stop, feedback];
    case 'stopped':
      return [...(departed ? [] : [retryButton(value, 'Resume')]), back, feedback, discard];
    case 'failed':
      return [back, feedback, discard];
    case 'done':
      return [back];
    case 'discarded':
      return [];
  }
}

/** `departed`: its requester has left the project, so another member may take it over. */
export function planButtons(plan: PlanView, { departed = false, inModal = false } = {}): KnownBlock {
  const { id, notes } = plan;
  return buttons(
    ...ordersFor(plan, departed),
    ...(inModal ? [] : [reviewPlanButton(id, 'All steps')]),
    ...(notes.length ? [button('Notes', PLAN_ACTIONS.notes, { value: `${id}:0` })] : []),
    planPageButton(id),
    planMoreButton(id),
  );
}
