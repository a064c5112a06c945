import { currentAttempt, Refusal } from '#contracts';
import type { AmendmentProposal, AmendmentView, Attempt, PlanStatus, PlanView, StepOutline } from '#contracts';

/** With what the step was when it began, which says whether its result still counts. `wasDone` outlasts a reopening. */
export type BegunAttempt = Attempt & Pick<StepOutline, 'kind' | 'depends_on'> & { wasDone?: boolean };

export interface Step extends StepOutline {
  attempts: BegunAttempt[];
}

/** Only a closed one has a `difference`, since an open one's follows the plan. */
export type Amendment = AmendmentProposal &
  Pick<AmendmentView, 'status' | 'decision' | 'note' | 'whyLapsed'> &
  Partial<Pick<AmendmentView, 'difference'>>;

export interface Plan extends Omit<PlanView, 'id' | 'status' | 'revising' | 'steps' | 'removed' | 'amendments'> {
  phase: 'draft' | 'approved' | 'stopped' | 'discarded';
  /** In order. */
  steps: Step[];
  removed: Step[];
  amendments: Amendment[];
  /** The coordinator's turns that are owed, oldest first, with how many notes there were for each. */
  revisions: { turnId: string; notes: number }[];
  /** How it last ended, until a step moves again. */
  settled?: 'done' | 'failed';
}

export const unknownPlan = (): Refusal => new Refusal('unknown-plan', 'There is no such plan.');

export const outlineOf = ({ id, kind, title, depends_on, needs, produces, words }: StepOutline): StepOutline => ({
  id,
  kind,
  title,
  depends_on,
  needs,
  produces,
  words,
});

export const liveAttempt = ({ attempts }: Step): BegunAttempt | undefined =>
  attempts.findLast(({ superseded }) => !superseded);

export const isFinished = (attempt?: Attempt): boolean => attempt?.status === 'done' || attempt?.status === 'failed';
export const isDone = (step: Step): boolean => currentAttempt(step)?.status === 'done';

export const findStep = ({ steps, removed }: Plan, stepId: string): Step | undefined =>
  steps.find(({ id }) => id === stepId) ?? removed.find(({ id }) => id === stepId);

/** Nothing for an attempt that was superseded, or never was. */
export function findAttempt(plan: Plan, named: { stepId: string; attempt: number }): BegunAttempt | undefined {
  const step = findStep(plan, named.stepId);
  const live = step && liveAttempt(step);
  return live?.attempt === named.attempt ? live : undefined;
}

export const openAmendments = ({ amendments }: Plan): Amendment[] =>
  amendments.filter(({ status }) => status === 'open');

export function statusOf(plan: Plan): PlanStatus {
  if (plan.phase !== 'approved') return plan.phase;
  return openAmendments(plan).length ? 'paused' : (plan.settled ?? 'running');
}
