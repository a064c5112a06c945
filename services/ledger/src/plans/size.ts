import { Refusal, type StepOutline } from '#contracts';
import { ancestorsOf, inOrder } from './graph.js';
import { liveAttempt, type Plan } from './state.js';
import { viewOf } from './view.js';

// A plan is read in one NATS message of a mebibyte. The rest of that is for its notes, and for reasons.
const MAX_BYTES = 750_000;
const ATTEMPT_BYTES = 400;
const BASE_BYTES = 220;

/** How many commits each step of work will start from, if each before it ends on one. */
function basesToCome(steps: StepOutline[]): Map<string, number> {
  const ancestors = ancestorsOf(steps);
  const latestFirst = steps.filter(({ kind }) => kind === 'work').toReversed();
  const count = (stepId: string): number => {
    const unheld = new Set(ancestors.get(stepId));
    return latestFirst.filter(({ id }) => {
      if (!unheld.has(id)) return false;
      ancestors.get(id)?.forEach((held) => unheld.delete(held));
      return true;
    }).length;
  };
  return new Map(latestFirst.map(({ id }) => [id, count(id)]));
}

/** Refuses now what would grow too large to read while it runs. `redone` are the begun steps that would run again. */
export function requireRoom(plan: Plan, steps: StepOutline[], redone: { id: string }[]): void {
  const kept = new Set(plan.steps.filter(liveAttempt).map(({ id }) => id));
  redone.forEach(({ id }) => kept.delete(id));
  const bases = basesToCome(inOrder(steps));
  const growth = steps
    .filter(({ id }) => !kept.has(id))
    .reduce(
      (sum, { id, title }) => sum + ATTEMPT_BYTES + Buffer.byteLength(title) + BASE_BYTES * (bases.get(id) ?? 0),
      0,
    );
  if (Buffer.byteLength(JSON.stringify(viewOf('', { ...plan, notes: [] }))) + growth <= MAX_BYTES) return;
  const advice = plan.steps.some(({ attempts }) => attempts.length)
    ? 'Draft a new plan for the rest of the work.'
    : 'Split it, or where many steps depend on many others, put one step between them that joins their work.';
  throw new Refusal('too-large', `The plan would grow too large to keep track of. ${advice}`);
}
