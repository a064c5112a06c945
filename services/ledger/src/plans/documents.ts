import { idFrom, MAX_PLAN_BYTES, readStep } from '#contracts';
import type { OutlineChange, PlanDraft, PlanOutline, StepChange, StepDraft, StepOutline } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { graphProblems, refuseIfAny } from './graph.js';

const TITLE_FROM_GOAL = 60;

/** The same words get the same name, which is how a revision knows that a step is unchanged. */
export const keepText = (projectId: string, text: string, { texts }: Context): Promise<string> =>
  texts.put(projectId, idFrom('plan-text', text), text);

function stepProblems({ id, kind, acceptance, fields }: StepDraft): string[] {
  const repeats = (words: string[]): boolean => new Set(words).size < words.length;
  const faults: [boolean, string][] = [
    [kind === 'work' && !acceptance.length, 'needs at least one acceptance condition'],
    [kind === 'work' && fields.length > 0, 'has fields, which only a checkpoint can have'],
    [repeats(fields.map(({ name }) => name)), 'has two fields of one name'],
    [fields.some(({ choices = [] }) => repeats(choices)), 'has a field that lists one choice twice'],
  ];
  return faults.filter(([found]) => found).map(([, fault]) => `Step "${id}" ${fault}.`);
}

function sizeProblems(draft: PlanDraft): string[] {
  const bytes = Buffer.byteLength(JSON.stringify(draft));
  return bytes > MAX_PLAN_BYTES ? [`The plan is ${bytes} bytes of JSON, and the limit is ${MAX_PLAN_BYTES}.`] : [];
}

/** Why a draft would be refused. */
export function draftProblems(draft: PlanDraft): string[] {
  const tooLarge = sizeProblems(draft);
  return tooLarge.length ? tooLarge : [...graphProblems(draft.steps), ...draft.steps.flatMap(stepProblems)];
}

export const readDraft = async ({ title, goal, steps }: PlanOutline, { texts }: Context): Promise<PlanDraft> => ({
  title,
  goal: goal && (await texts.read(goal)),
  steps: await Promise.all(steps.map((step) => readStep(step, texts))),
});

/** Otherwise amendments could grow a plan until it could not be exported or saved. */
export async function requireDraftSize(outline: PlanOutline, context: Context): Promise<void> {
  refuseIfAny(sizeProblems(await readDraft(outline, context)));
}

async function keepStep(projectId: string, step: StepDraft, context: Context): Promise<StepOutline> {
  const { id, kind, goal, acceptance, fields, title = clip(goal.replace(/\s+/g, ' '), TITLE_FROM_GOAL) } = step;
  const words = await keepText(projectId, JSON.stringify({ goal, acceptance, fields }), context);
  const once = (list: string[]): string[] => [...new Set(list)];
  const links = { depends_on: once(step.depends_on), needs: once(step.needs), produces: once(step.produces) };
  return { id, kind, title, ...links, words };
}

/** Checks a draft, and files its prose under the project. */
export async function keepDraft(projectId: string, draft: PlanDraft, context: Context): Promise<PlanOutline> {
  refuseIfAny(draftProblems(draft));
  return {
    title: draft.title,
    goal: draft.goal && (await keepText(projectId, draft.goal, context)),
    steps: await Promise.all(draft.steps.map((step) => keepStep(projectId, step, context))),
  };
}

export function keepChanges(projectId: string, changes: StepChange[], context: Context): Promise<OutlineChange[]> {
  refuseIfAny(changes.flatMap((change) => ('step' in change ? stepProblems(change.step) : [])));
  return Promise.all(
    changes.map(async (change) =>
      'step' in change ? { ...change, step: await keepStep(projectId, change.step, context) } : change,
    ),
  );
}
