import { idFrom, type OutlineChange, type PlanDifference, type StepOutline } from '#contracts';
import { ancestorsOf, fromOnwards, graphProblems, inOrder } from './graph.js';
import { findStep, isFinished, liveAttempt, outlineOf, type Plan, type Step } from './state.js';

const unique = (ids: string[]): string[] => [...new Set(ids)];
const sameSet = (a: string[], b: string[]): boolean => a.length === b.length && a.every((id) => b.includes(id));

/** Lists are sorted, since their order does not change what a step is. */
const gistOf = ({ id, kind, title, words, depends_on, needs, produces }: StepOutline): string =>
  JSON.stringify([id, kind, title, words, depends_on.toSorted(), needs.toSorted(), produces.toSorted()]);

export const targetOf = (change: OutlineChange): string => ('step' in change ? change.step.id : change.id);

function withChange(steps: StepOutline[], change: OutlineChange): StepOutline[] {
  switch (change.op) {
    case 'insert': {
      const { step: added, before } = change;
      const behind = (step: StepOutline): StepOutline =>
        before.includes(step.id) ? { ...step, depends_on: unique([...step.depends_on, added.id]) } : step;
      return [...steps.map(behind), added];
    }
    case 'change':
      return steps.map((step) => (step.id === change.step.id ? change.step : step));
    case 'remove': {
      const instead = steps.find(({ id }) => id === change.id)?.depends_on ?? [];
      const bypass = (on: string): string[] => (on === change.id ? instead : [on]);
      return steps
        .filter(({ id }) => id !== change.id)
        .map((step) => ({ ...step, depends_on: unique(step.depends_on.flatMap(bypass)) }));
    }
    case 'replay':
      return steps;
  }
}

export const stepsAfter = (plan: Plan, changes: OutlineChange[]): StepOutline[] =>
  changes.reduce(withChange, plan.steps.map(outlineOf));

function problemsOfChange(plan: Plan, steps: StepOutline[], change: OutlineChange): string[] {
  const has = (id: string): boolean => steps.some((step) => step.id === id);
  const id = targetOf(change);
  if (change.op === 'insert') {
    if (has(id)) return [`There is already a step "${id}". Change it, or give the new one another id.`];
    return change.before.filter((on) => !has(on)).map((on) => `There is no step "${on}" to insert "${id}" before.`);
  }
  if (!has(id)) return [`There is no step "${id}" to ${change.op}.`];
  const step = findStep(plan, id);
  const hasBegun = step && liveAttempt(step);
  return change.op === 'replay' && !hasBegun ? [`Step "${id}" has not begun, so there is nothing to replay.`] : [];
}

/** Why these changes do not fit the plan as it stands. */
export function amendmentProblems(plan: Plan, changes: OutlineChange[]): string[] {
  let steps = plan.steps.map(outlineOf);
  for (const change of changes) {
    const problems = problemsOfChange(plan, steps, change);
    if (problems.length) return problems;
    steps = withChange(steps, change);
  }
  const problems = graphProblems(steps);
  if (problems.length) return problems;
  const { inserted, changed, removed, superseded } = differenceOf(plan, changes);
  return [inserted, changed, removed, superseded].some(({ length }) => length) ? [] : ['This would change nothing.'];
}

/** The attempts that would stop counting if the plan ran with these steps, which are in order. */
export function supersededBy(plan: Plan, steps: StepOutline[], replayed: string[] = []): PlanDifference['superseded'] {
  const stale = fromOnwards(steps, ({ id, kind, words, depends_on }) => {
    const step = findStep(plan, id);
    const live = step && liveAttempt(step);
    if (!live) return false;
    return (
      replayed.includes(id) || live.kind !== kind || live.step.words !== words || !sameSet(live.depends_on, depends_on)
    );
  });
  const kept = new Set(steps.map(({ id }) => id));
  return [...plan.steps, ...plan.removed].flatMap((step) => {
    const { id, title } = step;
    const live = liveAttempt(step);
    return live && (stale.has(id) || !kept.has(id)) ? [{ id, title, finished: isFinished(live) }] : [];
  });
}

/**
 * What approving a returned draft does again. That includes failed steps, or it would fail again at once. One that
 * later work was built on takes a replay, since that work would go too, unless all of it has failed as well.
 */
export function supersededOnApproval(plan: Plan): PlanDifference['superseded'] {
  const stale = supersededBy(plan, plan.steps);
  const counting = plan.steps.filter((step) => liveAttempt(step) && !stale.some(({ id }) => id === step.id));
  const ancestors = ancestorsOf(plan.steps);
  const hasFailed = (step: Step): boolean => liveAttempt(step)?.status === 'failed';
  const standing = counting.filter((step) => !hasFailed(step));
  const failed = counting.filter(
    (step) => hasFailed(step) && !standing.some(({ id }) => ancestors.get(id)?.has(step.id)),
  );
  return [...stale, ...failed.map(({ id, title }) => ({ id, title, finished: true }))];
}

export function differenceTo(plan: Plan, next: StepOutline[], replayed: string[] = []): PlanDifference {
  const steps = inOrder(next);
  const present = new Map(plan.steps.map((step) => [step.id, outlineOf(step)]));
  const kept = new Set(steps.map(({ id }) => id));
  return {
    inserted: steps.filter(({ id }) => !present.has(id)),
    changed: steps.flatMap((after) => {
      const before = present.get(after.id);
      return before && gistOf(before) !== gistOf(after) ? [{ before, after }] : [];
    }),
    removed: [...present.values()].filter(({ id }) => !kept.has(id)),
    superseded: supersededBy(plan, steps, replayed),
  };
}

export const differenceOf = (plan: Plan, changes: OutlineChange[]): PlanDifference =>
  differenceTo(plan, stepsAfter(plan, changes), changes.filter(({ op }) => op === 'replay').map(targetOf));

export const digestOf = ({ inserted, changed, removed, superseded }: PlanDifference): string =>
  idFrom(
    JSON.stringify([
      inserted.map(gistOf),
      changed.map(({ before, after }) => [gistOf(before), gistOf(after)]),
      removed.map(gistOf),
      superseded.map(({ id, finished }) => [id, finished]),
    ]),
  );
