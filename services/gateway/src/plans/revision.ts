import { z } from 'zod';
import { Goal, MAX_PLAN_STEPS, Refusal, StepDraft, StepId, Title, type PlanDraft } from '#contracts';

export const Revision = z.object({
  title: Title.optional(),
  goal: Goal.optional(),
  steps: z
    .array(StepDraft)
    .max(MAX_PLAN_STEPS)
    .default([])
    .describe('The steps to add or change, each whole. One replaces the step with its id. All others stay.'),
  remove: z
    .array(StepId)
    .max(MAX_PLAN_STEPS)
    .default([])
    .describe('What depended on a removed step depends on its prerequisites instead.'),
});
export type Revision = z.infer<typeof Revision>;

function check({ steps: had }: PlanDraft, { title, goal, steps, remove }: Revision): void {
  if (!title && !goal && !steps.length && !remove.length) {
    throw new Refusal('no-change', 'Give a title, a goal, steps or ids to remove.');
  }
  const unknown = remove.find((id) => !had.some((step) => step.id === id));
  if (unknown) throw new Refusal('unknown-step', `The plan has no step "${unknown}" to remove.`);
  const ids = [...steps.map(({ id }) => id), ...new Set(remove)];
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice) throw new Refusal('named-twice', `The step "${twice}" is given twice, or both given and removed.`);
}

/** The whole draft that a revision makes. Whether its graph holds together is for the ledger to say. */
export function revised(draft: PlanDraft, revision: Revision): PlanDraft {
  check(draft, revision);
  const { title = draft.title, goal = draft.goal, steps, remove } = revision;
  const removed = new Map(draft.steps.filter(({ id }) => remove.includes(id)).map((step) => [step.id, step]));
  const rewired = (step: StepDraft): StepDraft => {
    // A set's loop also visits what is added to it.
    const reached = new Set(step.depends_on);
    for (const id of reached) removed.get(id)?.depends_on.forEach((earlier) => reached.add(earlier));
    return { ...step, depends_on: [...reached].filter((id) => !removed.has(id)) };
  };
  const kept = draft.steps.filter(({ id }) => !removed.has(id)).map(rewired);
  return { title, goal, steps: [...new Map([...kept, ...steps].map((step) => [step.id, step])).values()] };
}
