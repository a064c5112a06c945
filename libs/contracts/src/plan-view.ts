import { z } from 'zod';
import { Id, TextRef, Title } from './ids.js';
import { StepId, StepOutline } from './plan-document.js';
import { AmendmentProposal, Decision, PlanOrigin } from './plan-events.js';
import { StepBase, StepCommit } from './plan-step.js';
import { Thread } from './turn.js';

/** `paused`: an amendment waits, so no step starts. `failed`: nothing more can run, and a step is not done. */
export const PlanStatus = z.enum(['draft', 'running', 'paused', 'stopped', 'done', 'failed', 'discarded']);
export type PlanStatus = z.infer<typeof PlanStatus>;

export const OPEN_PLAN_STATUSES: PlanStatus[] = ['draft', 'running', 'paused', 'stopped', 'failed'];

export const PLAN_LABELS: Record<PlanStatus, string> = {
  draft: 'Draft',
  running: 'Running',
  paused: 'Paused',
  stopped: 'Stopped',
  done: 'Done',
  failed: 'Failed',
  discarded: 'Discarded',
};

/** `waiting`: a checkpoint that its person has yet to do. `stopped`: it had begun, and its plan no longer runs. */
export const StepStatus = z.enum([
  'pending',
  'running',
  'waiting',
  'start-failed',
  'stopped',
  'done',
  'failed',
  'skipped',
]);
export type StepStatus = z.infer<typeof StepStatus>;

export const STEP_LABELS: Record<StepStatus, string> = {
  pending: 'Not started',
  running: 'Running',
  waiting: 'Needs a person',
  'start-failed': 'Could not start',
  stopped: 'Stopped',
  done: 'Done',
  failed: 'Failed',
  skipped: 'Skipped',
};

export const Attempt = z.object({
  attempt: z.number(),
  /** The step as it read when this began. */
  step: StepOutline.pick({ title: true, words: true }),
  status: z.enum(['running', 'waiting', 'start-failed', 'done', 'failed']),
  /** A checkpoint has none. The task may not have been filed yet. */
  taskId: Id.optional(),
  bases: z.array(StepBase).optional(),
  commit: StepCommit.optional(),
  /** Why it could not start, and how often a person has tried again. */
  reason: z.string().optional(),
  retries: z.number().optional(),
  answer: z.object({ by: Id, answers: TextRef.optional(), note: TextRef.optional() }).optional(),
  superseded: z.boolean().optional(),
});
export type Attempt = z.infer<typeof Attempt>;

export const StepView = StepOutline.extend({
  status: StepStatus,
  /** Oldest first. */
  attempts: z.array(Attempt),
});
export type StepView = z.infer<typeof StepView>;

export const currentAttempt = ({ attempts }: { attempts: Attempt[] }): Attempt | undefined =>
  attempts.findLast(({ superseded }) => !superseded);

export const ReviewNote = z.object({
  noteId: Id,
  by: Id,
  text: TextRef,
  /** Without it, the note is on the plan. */
  stepId: StepId.optional(),
  /** The step that it was written on, as it read then, once that is removed. */
  wasOn: z.object({ id: StepId, title: Title }).optional(),
  resolvedBy: Id.optional(),
});
export type ReviewNote = z.infer<typeof ReviewNote>;

/** All that an amendment does, also to steps that it does not name. */
export const PlanDifference = z.object({
  inserted: z.array(StepOutline),
  changed: z.array(z.object({ before: StepOutline, after: StepOutline })),
  removed: z.array(StepOutline),
  /** The attempts that stop counting. A step that stays is then done again. */
  superseded: z.array(z.object({ id: StepId, title: Title, finished: z.boolean() })),
});
export type PlanDifference = z.infer<typeof PlanDifference>;

export const AmendmentView = AmendmentProposal.omit({ changes: true }).extend({
  status: z.enum(['open', 'approved', 'declined', 'lapsed']),
  /** While it is open, against the plan as it now stands. Afterwards, as it was decided. */
  difference: PlanDifference,
  /** Names that difference, so that nobody approves another than they saw. */
  digest: Id,
  decision: Decision.optional(),
  note: TextRef.optional(),
  whyLapsed: z.string().optional(),
});
export type AmendmentView = z.infer<typeof AmendmentView>;

export const PlanView = PlanOrigin.extend({
  id: Id,
  number: z.number(),
  title: Title,
  goal: TextRef.optional(),
  /** Rises with each revision, return to planning and approved amendment. */
  version: z.number(),
  status: PlanStatus,
  /** The coordinator has been asked to revise it, and has not answered yet. */
  revising: z.boolean(),
  approval: Decision.optional(),
  stoppedBy: Id.optional(),
  /** The thread that holds its card, once that is known. */
  cardThread: Thread.optional(),
  /** Each comes after its prerequisites. */
  steps: z.array(StepView),
  /** Steps that had begun when they were taken out, with their results. */
  removed: z.array(StepView),
  /** For a draft that has run before: the attempts that stop counting if it is approved. */
  superseded: PlanDifference.shape.superseded.optional(),
  notes: z.array(ReviewNote),
  amendments: z.array(AmendmentView),
});
export type PlanView = z.infer<typeof PlanView>;

export const PlanSummary = PlanView.pick({
  id: true,
  projectId: true,
  number: true,
  title: true,
  version: true,
  status: true,
  requester: true,
  cardThread: true,
}).extend({ steps: z.number(), done: z.number() });
export type PlanSummary = z.infer<typeof PlanSummary>;

/** Something of a plan's that waits on its requester. */
export const PlanNeed = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('approval'), plan: PlanSummary }),
  z.object({ kind: z.literal('amendment'), plan: PlanSummary, amendmentId: Id }),
  z.object({ kind: z.literal('checkpoint'), plan: PlanSummary, stepId: StepId, attempt: z.number(), title: Title }),
  z.object({ kind: z.literal('start-failed'), plan: PlanSummary, stepId: StepId, title: Title, reason: z.string() }),
  z.object({ kind: z.literal('failed'), plan: PlanSummary }),
  /** Its requester has left, so it waits on the workspace's owner. */
  z.object({ kind: z.literal('orphaned'), plan: PlanSummary }),
]);
export type PlanNeed = z.infer<typeof PlanNeed>;
