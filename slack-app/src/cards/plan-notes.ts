import type { KnownBlock } from '@slack/types';
import type { PlanView, ReviewNote } from '#contracts';
import { button, buttons, context, section } from './blocks.js';
import { feedbackButton, PLAN_ACTIONS, reviewPlanButton } from './plan-buttons.js';
import { formOf, inputOf, modalOf, optionOf, pager, remarkInput, short } from './plan-parts.js';
import type { Modal, Paged, Part } from './plan-parts.js';
import { escaped, mention } from './text.js';

export const NOTES_PER_PAGE = 15;
/** Slack's limit for a menu. */
const PER_MENU = 100;

export type ReadNote = ReviewNote & { words: string };

export const openNotes = ({ notes }: PlanView): ReviewNote[] => notes.filter(({ resolvedBy }) => !resolvedBy);

export function notePlace({ stepId, wasOn }: ReviewNote, max = 200): string {
  if (stepId) return `On ${stepId}`;
  return wasOn ? `On the plan, was on the removed step “${short(wasOn.title, max)}”` : 'On the plan';
}

function noteParts(note: ReadNote, planId: string, page: number): Part[] {
  const { noteId, by, resolvedBy, words } = note;
  const about = `${mention(by)} · ${escaped(notePlace(note), 600)}`;
  const accessory = button('Resolve', PLAN_ACTIONS.resolve, { value: `${planId}:${noteId}:${page}` });
  return [
    resolvedBy
      ? context(`${about} · resolved by ${mention(resolvedBy)}`)
      : ({ ...section(about), accessory } as KnownBlock),
    { quote: words },
  ];
}

export function notesModal(plan: PlanView, notes: Paged<ReadNote>): Modal {
  const { id, number, status, revising } = plan;
  const open = openNotes(plan).length;
  const revise = button('Ask for a revision', PLAN_ACTIONS.revise, { value: id, style: 'primary' });
  return modalOf(`Notes on Plan ${number}`, [
    section(`*${open} open*, ${plan.notes.length - open} resolved. Agents read a note until a person resolves it.`),
    ...notes.items.flatMap((note) => noteParts(note, id, notes.page)),
    ...pager(notes, PLAN_ACTIONS.notes, id),
    ...(revising ? [context('The coordinator is revising the plan.')] : []),
    buttons(
      ...(status === 'draft' && open && !revising ? [revise] : []),
      ...(status === 'discarded' ? [] : [feedbackButton(plan)]),
      reviewPlanButton(id, 'All steps'),
    ),
  ]);
}

export const isStepMenu = (blockId: string): boolean => /^step(-\d+)?$/.test(blockId);

function stepMenus({ steps }: PlanView): KnownBlock[] {
  return Array.from({ length: Math.ceil(steps.length / PER_MENU) }, (_menu, at) => {
    const from = at * PER_MENU;
    const options = steps.slice(from, from + PER_MENU).map(({ id, title }) => optionOf(`${id}: ${title}`, id));
    const range = steps.length > PER_MENU ? ` (${from + 1} to ${from + options.length})` : '';
    const element = { type: 'static_select', action_id: 'step', options } as const;
    return inputOf(at ? `step-${at + 1}` : 'step', `About one step${range}`, element, true);
  });
}

export function feedbackModal(plan: PlanView, noteId: string): Modal {
  const isDraft = plan.status === 'draft';
  const options = [optionOf('I have more notes. Do not revise yet', 'later')];
  const form = { id: PLAN_ACTIONS.feedback, about: `${plan.id}:${noteId}` };
  return formOf(isDraft ? 'Give feedback' : 'Add a note', 'Send', form, [
    { heading: `Plan ${plan.number}: ${short(plan.title, 200)}` },
    remarkInput('note', isDraft ? 'What should change?' : 'Note'),
    ...stepMenus(plan),
    ...(isDraft ? [inputOf('later', 'Revision', { type: 'checkboxes', action_id: 'later', options }, true)] : []),
    context(
      isDraft
        ? 'The coordinator revises the plan with all its open notes. A note stays open until a person resolves it.'
        : "The plan's agents read this. It changes no step: for that, ask the coordinator for an amendment.",
    ),
  ]);
}
