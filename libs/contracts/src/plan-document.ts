import { z } from 'zod';
import { TextRef, Title } from './ids.js';

export const MAX_PLAN_STEPS = 250;
/** As JSON. Its outline must fit one event. */
export const MAX_PLAN_BYTES = 400_000;

export const StepId = z
  .string()
  .regex(/^[a-z0-9][\w-]{0,39}$/i, 'must be 1 to 40 letters, digits, dashes or underscores, and start with no dash');
const stepIds = z.array(StepId).max(MAX_PLAN_STEPS);
const things = z.array(z.string().trim().min(1).max(80)).max(20);
export const Goal = z.string().trim().min(1).max(4000);

export const CheckpointField = z.strictObject({
  name: StepId,
  label: z.string().trim().min(1).max(150),
  required: z.boolean().default(false),
  choices: z.array(z.string().trim().min(1).max(75)).min(2).max(25).optional(),
});
export type CheckpointField = z.infer<typeof CheckpointField>;

/** A step as a coordinator writes it, and as a plan's file holds it. */
export const StepDraft = z.strictObject({
  id: StepId.describe('Short and lasting, such as "cart-api". A revision must keep it for the same step.'),
  kind: z.enum(['work', 'checkpoint']).default('work').describe('A person does a checkpoint, and no agent.'),
  title: Title.optional().describe('A few words. Without it, the start of the goal.'),
  goal: Goal.describe('What is wanted. Its engineer reads this, not the conversation.'),
  acceptance: z
    .array(z.string().trim().min(1).max(500))
    .max(10)
    .default([])
    .describe('How anyone can tell that it is done. Work needs at least one condition.'),
  depends_on: stepIds.default([]).describe('The steps that must be done first.'),
  needs: things.default([]).describe('Names of things that a step before it produces.'),
  produces: things.default([]).describe('Names of things that later steps may need.'),
  fields: z.array(CheckpointField).max(10).default([]).describe('What a checkpoint asks its person.'),
});
export type StepDraft = z.infer<typeof StepDraft>;

export const PlanDraft = z.strictObject({
  title: Title,
  goal: Goal.optional().describe('What the whole plan is for. The agents of every step read it.'),
  steps: z.array(StepDraft).min(1).max(MAX_PLAN_STEPS),
});
export type PlanDraft = z.infer<typeof PlanDraft>;

/** What is exported and imported: the plan, and none of its history. Its words may hold `{{ parameters }}`. */
export const PlanFile = z.strictObject({
  format: z.literal('adjutant-plan'),
  version: z.literal(1),
  ...PlanDraft.shape,
});
export type PlanFile = z.infer<typeof PlanFile>;

export const StepWords = StepDraft.pick({ goal: true, acceptance: true, fields: true });
export type StepWords = z.infer<typeof StepWords>;

/** A step as the log has it. `words` holds its `StepWords` as JSON, under a name that derives from them. */
export const StepOutline = z.object({
  id: StepId,
  kind: z.enum(['work', 'checkpoint']),
  title: Title,
  depends_on: stepIds,
  needs: things,
  produces: things,
  words: TextRef,
});
export type StepOutline = z.infer<typeof StepOutline>;

export type WholeStep = StepDraft & { title: string };

export async function readStep(
  { id, kind, title, depends_on, needs, produces, words }: StepOutline,
  texts: { read(ref: string): Promise<string> },
): Promise<WholeStep> {
  const { goal, acceptance, fields } = StepWords.parse(JSON.parse(await texts.read(words)));
  return { id, kind, title, goal, acceptance, depends_on, needs, produces, fields };
}

const changesOf = <S extends z.ZodType>(step: S) =>
  z.discriminatedUnion('op', [
    z.strictObject({
      op: z.literal('insert'),
      step,
      before: stepIds.default([]).describe('The steps that are to depend on it.'),
    }),
    z.strictObject({ op: z.literal('change'), step }),
    z.strictObject({ op: z.literal('remove'), id: StepId }),
    z.strictObject({ op: z.literal('replay'), id: StepId }),
  ]);

/** `change` gives the whole step. What depended on a removed step depends on that one's prerequisites instead. */
export const StepChange = changesOf(StepDraft);
export type StepChange = z.infer<typeof StepChange>;
export const OutlineChange = changesOf(StepOutline);
export type OutlineChange = z.infer<typeof OutlineChange>;
