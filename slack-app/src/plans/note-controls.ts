import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { AddPlanNote, AskForRevision, Id, ResolvePlanNote } from '#contracts';
import type { Context } from '#eventing';
import { PLAN_ACTIONS } from '../cards/plan-buttons.js';
import { feedbackModal, isStepMenu, NOTES_PER_PAGE, notesModal, openNotes } from '../cards/plan-notes.js';
import { backOf, pageOf } from '../cards/plan-parts.js';
import { FieldError, type Controls, type Press } from '../controls/controls.js';
import { Count, partsOf, planFor, readNotes } from './load.js';

async function notesOf(user: string, planId: string, page: number, context: Context): Promise<ModalView> {
  const plan = await planFor(user, planId, context);
  const resolved = plan.notes.filter(({ resolvedBy }) => resolvedBy);
  const notes = pageOf([...openNotes(plan), ...resolved], page, NOTES_PER_PAGE);
  return notesModal(plan, { ...notes, items: await readNotes(notes.items, context) });
}

const turnPage = ({ user, value }: Press, context: Context): Promise<ModalView> =>
  notesOf(user, ...partsOf(z.tuple([Id, Count]), value), context);

export const planNoteControls: Controls = {
  buttons: {
    [PLAN_ACTIONS.feedback]: async ({ user, value }, context) =>
      feedbackModal(await planFor(user, value, context), randomUUID()),
    [PLAN_ACTIONS.notes]: turnPage,
    [backOf(PLAN_ACTIONS.notes)]: turnPage,
    [PLAN_ACTIONS.resolve]: async ({ user, value }, context) => {
      const [planId, noteId, page] = partsOf(z.tuple([Id, Id, Count]), value);
      await context.send(new ResolvePlanNote({ planId, by: user, noteId }));
      return notesOf(user, planId, page, context);
    },
    [PLAN_ACTIONS.revise]: async ({ user, value: planId }, context) => {
      await context.send(new AskForRevision({ planId, by: user, turnId: randomUUID() }));
      return notesOf(user, planId, 0, context);
    },
  },

  forms: {
    [PLAN_ACTIONS.feedback]: async ({ user, metadata, values }, { send }) => {
      const { note: text, later } = values;
      if (!text) throw new FieldError('note', 'Write a note.');
      const [first, second] = Object.entries(values).filter(([block, stepId]) => isStepMenu(block) && stepId);
      if (second) throw new FieldError(second[0], 'A note is about one step. Clear one of these menus.');
      const [planId, noteId] = partsOf(z.tuple([Id, Id]), metadata);
      await send(new AddPlanNote({ planId, by: user, noteId, text, stepId: first?.[1], revise: !later }));
    },
  },
};
