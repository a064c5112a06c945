import { idFrom, Refusal, type PlanEvent } from '#contracts';
import { differenceTo, supersededOnApproval } from './changes.js';
import type { AttachNote, CloseNote, OpenDraft, OweRevision, ReplaceDraft } from './commands.js';
import { applyEvent, drafted } from './evolve-plan.js';
import { graphProblems, inOrder, refuseIfAny } from './graph.js';
import { notNow } from './guards.js';
import { coversDraft } from './policy-rules.js';
import { requireRoom } from './size.js';
import { findStep, type Plan } from './state.js';

export const MAX_NOTES = 500;

const byPolicy = (by: string, { version }: Plan): PlanEvent => ({
  type: 'plan.approved',
  data: { by, policy: true, version },
});

export function openDraft({ policy: setting, ...data }: OpenDraft['data']): PlanEvent[] {
  refuseIfAny(graphProblems(data.steps));
  const draft = drafted(data);
  requireRoom(draft, draft.steps, []);
  const approval = setting && coversDraft(setting.policy, draft) ? [byPolicy(setting.by, draft)] : [];
  return [{ type: 'plan.drafted', data }, ...approval];
}

function readsTheSame(plan: Plan, { title, goal, steps }: ReplaceDraft['data']): boolean {
  const isInOrder = inOrder(steps).every(({ id }, index) => plan.steps[index]?.id === id);
  const { changed, removed } = differenceTo(plan, steps);
  return title === plan.title && goal === plan.goal && isInOrder && !changed.length && !removed.length;
}

export function replaceDraft(plan: Plan, order: ReplaceDraft['data']): PlanEvent[] {
  const { by, policy: setting, ...data } = order;
  if (plan.phase === 'discarded') throw notNow(plan, 'Draft a new one.');
  if (plan.phase !== 'draft') throw notNow(plan, 'Only a draft can be revised. Propose an amendment instead.');
  refuseIfAny(graphProblems(data.steps));
  if (readsTheSame(plan, order)) return [];
  const revised: PlanEvent = { type: 'plan.revised', data };
  const draft = applyEvent(plan, revised);
  requireRoom(draft, draft.steps, supersededOnApproval(draft));
  // Otherwise one member's words would run in another's name, unseen.
  const isCovered = setting && by === plan.requester && coversDraft(setting.policy, draft, plan);
  return isCovered ? [revised, byPolicy(setting.by, draft)] : [revised];
}

/** Feedback that comes just after an approval is still kept, as a note that the steps' agents read. */
export function attachNote(plan: Plan, { revise, ...data }: AttachNote['data']): PlanEvent[] {
  const { noteId, by, stepId } = data;
  if (plan.notes.some((note) => note.noteId === noteId)) return [];
  if (plan.phase === 'discarded') throw notNow(plan, 'It takes no more notes.');
  if (stepId && !findStep(plan, stepId)) {
    throw new Refusal('unknown-step', `Plan ${plan.number} has no step "${stepId}". Put the note on the plan instead.`);
  }
  if (plan.notes.length >= MAX_NOTES) throw new Refusal('too-many', `A plan can have ${MAX_NOTES} notes.`);
  const added: PlanEvent = { type: 'plan.note-added', data };
  if (!revise || plan.phase !== 'draft') return [added];
  return [added, { type: 'plan.revision-asked', data: { by, turnId: idFrom(noteId, 'revision') } }];
}

export function closeNote(plan: Plan, data: CloseNote['data']): PlanEvent[] {
  const note = plan.notes.find(({ noteId }) => noteId === data.noteId);
  if (!note) throw new Refusal('unknown-note', 'There is no such note.');
  return note.resolvedBy ? [] : [{ type: 'plan.note-resolved', data }];
}

export function oweRevision(plan: Plan, data: OweRevision['data']): PlanEvent[] {
  if (plan.phase !== 'draft') throw notNow(plan, 'Only a draft can be revised.');
  if (plan.revisions.some(({ turnId, notes }) => turnId === data.turnId || notes === plan.notes.length)) return [];
  if (plan.notes.every(({ resolvedBy }) => resolvedBy)) {
    throw new Refusal('no-notes', 'Add a note first, to say what should change.');
  }
  return [{ type: 'plan.revision-asked', data }];
}
