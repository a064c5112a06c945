import { h, type ComponentChild } from 'preact';
import { useContext } from 'preact/hooks';
import type { ShownNote, ShownPlan } from '../../plans/messages.js';
import { box, button, icon } from '../shell/parts.js';
import { counted } from './model.js';
import { link, part } from './parts.js';
import { Composer, Line } from './writing.js';

/** One step's notes, or without `stepId` all of the plan's. */
export function Notes({ plan, stepId }: { plan: ShownPlan; stepId?: string }): ComponentChild {
  const { isOpen, send } = useContext(Line);
  const notes = plan.notes.filter((note) => !stepId || note.stepId === stepId);
  const resolved = notes.filter(({ resolvedBy }) => resolvedBy);
  const openInAll = plan.notes.filter(({ resolvedBy }) => !resolvedBy).length;

  function row({ noteId, by, text, stepId: on, wasOn, resolvedBy }: ShownNote): ComponentChild {
    const step = !stepId && plan.nodes.find(({ key }) => key === on);
    const where = wasOn ? ` on “${wasOn}”, which was removed` : step && [' on ', link(step.place, step.title)];
    return h(
      'article',
      { class: 'remark', key: noteId },
      box('p', 'muted', box('b', '', by), where, resolvedBy && ` · resolved by ${resolvedBy}`),
      box('p', 'words', text),
      !resolvedBy && button('Resolve', () => send({ type: 'resolve', noteId }), { class: 'quiet', disabled: !isOpen }),
    );
  }
  const revision = plan.revising
    ? h('p', { class: 'status running', role: 'status' }, icon('spinner'), 'The coordinator is revising the plan.')
    : openInAll > 0 &&
      button(`Ask for a revision (${counted(openInAll, 'note')})`, () => send({ type: 'revise' }), {
        class: 'primary',
        disabled: !isOpen,
      });
  return part(
    'Notes',
    notes.filter(({ resolvedBy }) => !resolvedBy).map(row),
    resolved.length > 0 && box('details', '', box('summary', '', `${resolved.length} resolved`), resolved.map(row)),
    plan.status !== 'discarded' &&
      h(Composer, {
        order: { type: 'note', stepId },
        label: `A note on ${stepId ? 'this step' : 'the plan'}`,
        action: 'Add note',
      }),
    plan.status === 'draft' && revision,
  );
}
