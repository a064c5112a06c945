import type { OutlineChange, PlanDifference, PlanPolicy, StepOutline } from '#contracts';
import { differenceOf, differenceTo, digestOf, stepsAfter } from './changes.js';
import { ancestorsOf, inOrder } from './graph.js';
import { isFinished, liveAttempt, type Plan } from './state.js';

const touchedBy = ({ changed, removed, superseded }: PlanDifference): Set<string> =>
  new Set([...changed.map(({ before }) => before), ...removed, ...superseded].map(({ id }) => id));

/** A step that is new or rewritten might stand in for one that goes, so it must be behind that one's checkpoints too. */
function weakensCheckpoint(plan: Plan, next: StepOutline[], difference: PlanDifference): boolean {
  const checkpoints = plan.steps.filter(({ kind }) => kind === 'checkpoint').map(({ id }) => id);
  const touched = touchedBy(difference);
  if (checkpoints.some((id) => touched.has(id))) return true;
  const [before, after] = [ancestorsOf(plan.steps), ancestorsOf(inOrder(next))];
  const rewritten = difference.changed.filter((step) => step.before.words !== step.after.words);
  const fresh = [...difference.inserted, ...rewritten.map((step) => step.after)];
  return checkpoints.some((checkpoint) => {
    const was = ({ id }: StepOutline): boolean => Boolean(before.get(id)?.has(checkpoint));
    const isOut = ({ id }: StepOutline): boolean => !after.get(id)?.has(checkpoint);
    return next.some((step) => was(step) && isOut(step)) || (difference.removed.some(was) && fresh.some(isOut));
  });
}

/** `before` is the draft that this one revises. A returned plan has its reason as a note, so it never passes. */
export function coversDraft({ plans }: PlanPolicy, draft: Plan, before?: Plan): boolean {
  if (!plans || draft.notes.length || draft.steps.length > plans.maxSteps) return false;
  if (plans.onlySaved && (draft.source !== 'saved' || before)) return false;
  if (!before) return true;
  // What policy left to a person in one revision must not pass along with the next.
  return before.version === 1 && !weakensCheckpoint(before, draft.steps, differenceTo(before, draft.steps));
}

/** Without the attempts that it would supersede, since steps begin as soon as an amendment is declined. */
const digestOfChanges = (difference: PlanDifference): string => digestOf({ ...difference, superseded: [] });

/** Only forward changes to a plan that is going on, and never one that a person has said no to. */
export function coversAmendment({ amendments }: PlanPolicy, plan: Plan, changes: OutlineChange[]): boolean {
  if (!amendments || plan.phase !== 'approved' || plan.settled) return false;
  if (!changes.every(({ op }) => amendments.ops.some((allowed) => allowed === op))) return false;
  if (plan.amendments.filter(({ decision }) => decision?.policy).length >= amendments.perPlan) return false;
  const difference = differenceOf(plan, changes);
  const [touched, digest] = [touchedBy(difference), digestOfChanges(difference)];
  const attempts = plan.steps.filter(({ id }) => touched.has(id)).map(liveAttempt);
  return !(
    attempts.some((live) => isFinished(live) || live?.wasDone) ||
    plan.amendments.some(
      (old) => old.status === 'declined' && old.difference && digestOfChanges(old.difference) === digest,
    ) ||
    weakensCheckpoint(plan, stepsAfter(plan, changes), difference)
  );
}
