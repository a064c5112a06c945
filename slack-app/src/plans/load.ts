import { z } from 'zod';
import { FindPlan, IsOutsider, parseOrRefuse, readStep, Refusal, StepWords } from '#contracts';
import type { AmendmentView, PlanView, ReviewNote, StepOutline, WholeStep } from '#contracts';
import type { Context } from '#eventing';
import type { AmendmentDetails } from '../cards/plan-amendment.js';
import type { Checkpoint } from '../cards/plan-checkpoint.js';
import type { ReadNote } from '../cards/plan-notes.js';

const Answers = z.record(z.string(), z.string());

/** What a button's value or a form's metadata names. */
export const partsOf = <S extends z.ZodType>(schema: S, value: string): z.output<S> =>
  parseOrRefuse(schema, value.split(':'), 'button');

export const Count = z.coerce.number().int().min(0);

/** Anyone who sees a card can press its buttons, and only the project's members may read on. */
export async function planFor(user: string, id: string, { send }: Context): Promise<PlanView> {
  const plan = await send(new FindPlan({ id }));
  if (plan && !(await send(new IsOutsider({ projectId: plan.projectId, personId: user })))) return plan;
  throw new Refusal('unknown-plan', 'There is no such plan in your projects.');
}

export const hasDeparted = ({ projectId, requester }: PlanView, { send }: Context): Promise<boolean> =>
  send(new IsOutsider({ projectId, personId: requester }));

/** The ledger decides. This only spares someone a form that it would refuse. */
export function requireRequester({ number, requester }: PlanView, user: string, what: string): void {
  if (user !== requester) throw new Refusal('not-yours', `Only the person who asked for Plan ${number} can ${what}.`);
}

export const readSteps = (steps: StepOutline[], { texts }: Context): Promise<WholeStep[]> =>
  Promise.all(steps.map((step) => readStep(step, texts)));

export const readNotes = (notes: ReviewNote[], { texts }: Context): Promise<ReadNote[]> =>
  Promise.all(notes.map(async (note) => ({ ...note, words: await texts.read(note.text) })));

export async function readAmendment(amendment: AmendmentView, context: Context): Promise<AmendmentDetails> {
  const { texts } = context;
  const { reason, note, difference } = amendment;
  return {
    reason: await texts.read(reason),
    note: note && (await texts.read(note)),
    inserted: await readSteps(difference.inserted, context),
    changed: await Promise.all(
      difference.changed.map(async ({ before, after }) => ({
        before: await readStep(before, texts),
        after: await readStep(after, texts),
      })),
    ),
  };
}

export async function readCheckpoint(
  { steps, removed }: PlanView,
  { stepId, attempt: number }: { stepId: string; attempt: number },
  { texts }: Context,
): Promise<Checkpoint | undefined> {
  const attempts = [...steps, ...removed].find(({ id }) => id === stepId)?.attempts;
  const attempt = attempts?.find((each) => each.attempt === number && !each.taskId);
  if (!attempt) return undefined;
  const { answers, note } = attempt.answer ?? {};
  return {
    ...StepWords.parse(JSON.parse(await texts.read(attempt.step.words))),
    stepId,
    attempt,
    answers: answers ? Answers.parse(JSON.parse(await texts.read(answers))) : undefined,
    note: note && (await texts.read(note)),
  };
}
