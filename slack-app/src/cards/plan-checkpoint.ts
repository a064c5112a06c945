import type { KnownBlock } from '@slack/types';
import type { Attempt, CheckpointField, PlanView, StepWords } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, section, span, type Card, type Passage, type Text } from './blocks.js';
import { PLAN_ACTIONS } from './plan-buttons.js';
import { cardOf, formOf, inputOf, modalOf, optionOf, remarkInput, short, type Modal, type Part } from './plan-parts.js';
import { escaped, mention, oneLine } from './text.js';
import { planPageButton } from './watch.js';

/** One attempt at a checkpoint, as it read when it was reached. */
export interface Checkpoint extends StepWords {
  stepId: string;
  attempt: Attempt;
  answers?: Record<string, string>;
  note?: string;
}

export const fieldBlockOf = ({ name }: CheckpointField): string => `field-${name}`;

export const isAnswerable = ({ status }: PlanView, attempt: Attempt): boolean =>
  attempt.status === 'waiting' && !attempt.superseded && (status === 'running' || status === 'paused');

export function checkpointStanding(plan: PlanView, attempt: Attempt): string {
  const { answer, status, superseded } = attempt;
  if (answer) {
    const outcome =
      status === 'done'
        ? `:white_check_mark: Approved by ${mention(answer.by)}.`
        : `:no_entry_sign: Rejected by ${mention(answer.by)}, so the steps after it are skipped.`;
    return superseded ? `${outcome} The plan has changed since, so this answer no longer counts.` : outcome;
  }
  if (superseded) return 'The plan has changed, so this needs no answer.';
  if (plan.status === 'discarded') return 'The plan was discarded, so this needs no answer.';
  return isAnswerable(plan, attempt)
    ? `${mention(plan.requester)}, this step is yours. The steps after it wait until you approve it.`
    : 'The plan is not running. This can be answered once it runs again.';
}

const about = ({ id }: PlanView, { stepId, attempt }: Checkpoint): string => `${id}:${stepId}:${attempt.attempt}`;

const heading = ({ number }: PlanView, { attempt }: Checkpoint): Passage => ({
  heading: `Checkpoint in Plan ${number}: ${short(attempt.step.title, 200)}`,
});

const asking = ({ goal, acceptance }: Checkpoint): Passage => ({
  quote: [goal, ...acceptance.map((condition) => `Done when: ${oneLine(condition)}`)].join('\n'),
});

/** `max` is for each answer. The page has them whole. */
function answered({ fields, answers = {}, note }: Checkpoint, max: number): Passage[] {
  const given = new Map(Object.entries(answers));
  const pairs = [...fields.map(({ name, label }) => [label, given.get(name)]), ['Note', note]];
  const lines = pairs.flatMap(([label = '', words]) =>
    words ? [[span(`${short(label, 60)}: `, 'bold'), span(clip(words, max))]] : [],
  );
  return lines.length ? [{ lines }] : [];
}

function partsOf(plan: PlanView, checkpoint: Checkpoint, room: number): Part[] {
  const value = about(plan, checkpoint);
  const decisions = [
    button('Approve', PLAN_ACTIONS.pass, { value, style: 'primary' }),
    button('Reject', PLAN_ACTIONS.reject, { value }),
  ];
  const isOpen = isAnswerable(plan, checkpoint.attempt);
  const { fields } = checkpoint;
  const questions = fields.map(({ label }) => [span(`• ${oneLine(label)}`)]);
  return [
    heading(plan, checkpoint),
    section(checkpointStanding(plan, checkpoint.attempt)),
    asking(checkpoint),
    ...(isOpen && fields.length ? [{ heading: 'Approve asks you', lines: questions }] : []),
    ...answered(checkpoint, Math.floor(room / (fields.length + 1))),
    buttons(...(isOpen ? decisions : []), planPageButton(plan.id, checkpoint.stepId)),
  ];
}

export function checkpointCard(plan: PlanView, checkpoint: Checkpoint): Card<Text> {
  const { attempt } = checkpoint;
  const title = escaped(oneLine(attempt.step.title), 400);
  const text = `Checkpoint in Plan ${plan.number}: ${title}. ${checkpointStanding(plan, attempt)}`;
  return cardOf(text, partsOf(plan, checkpoint, 1900));
}

export const checkpointModal = (plan: PlanView, checkpoint: Checkpoint): Modal =>
  modalOf('Checkpoint', partsOf(plan, checkpoint, 33_000));

function fieldInput(field: CheckpointField): KnownBlock {
  const { label, required, choices } = field;
  if (!choices) return remarkInput(fieldBlockOf(field), label, !required);
  const options = [...new Set(choices)].map((choice) => optionOf(choice, choice));
  return inputOf(fieldBlockOf(field), label, { type: 'static_select', action_id: 'choice', options }, !required);
}

export const passModal = (plan: PlanView, checkpoint: Checkpoint): Modal =>
  formOf('Approve the checkpoint', 'Approve', { id: PLAN_ACTIONS.pass, about: about(plan, checkpoint) }, [
    heading(plan, checkpoint),
    asking(checkpoint),
    ...checkpoint.fields.map(fieldInput),
    remarkInput('note', 'Note', true),
    context("The plan's agents and the project's members read your answers, so put no secret in them."),
  ]);

export const rejectModal = (plan: PlanView, checkpoint: Checkpoint): Modal =>
  formOf('Reject the checkpoint', 'Reject', { id: PLAN_ACTIONS.reject, about: about(plan, checkpoint) }, [
    heading(plan, checkpoint),
    remarkInput('note', 'What is wrong?'),
    context('The steps that depend on it are skipped. The others go on.'),
  ]);
