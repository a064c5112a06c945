import { z } from 'zod';
import { Id, TextRef, Title } from './ids.js';
import { event } from './message.js';
import { MAX_PLAN_STEPS, OutlineChange, StepId, StepOutline } from './plan-document.js';
import { StepBase, StepCommit } from './plan-step.js';
import { Thread } from './turn.js';

/** One version of a plan. Its prose is in texts, filed under the project. */
export const PlanOutline = z.object({
  title: Title,
  goal: TextRef.optional(),
  steps: z.array(StepOutline).max(MAX_PLAN_STEPS),
});
export type PlanOutline = z.infer<typeof PlanOutline>;

export const PlanOrigin = z.object({
  projectId: Id,
  /** The person it runs for, who alone decides on it. */
  requester: Id,
  /** The Slack thread that gets its card. Without one the card starts a thread in the project's channel. */
  thread: Thread.optional(),
  /** The coordinator's conversation that revises it. */
  conversationId: Id,
  /** The task whose work it is. That task is held until the plan ends. */
  forTask: Id.optional(),
  /** Lists of attachments, filed under the project, which every step's jobs get. */
  files: z.array(TextRef).optional(),
  source: z.enum(['coordinator', 'saved', 'imported']),
});
export type PlanOrigin = z.infer<typeof PlanOrigin>;

/** With `policy`, `by` is the owner who set it. */
export const Decision = z.object({ by: Id, policy: z.boolean().optional() });
export type Decision = z.infer<typeof Decision>;

export const Proposer = z.object({ kind: z.enum(['coordinator', 'engineer', 'verifier']), taskId: Id.optional() });
export const AmendmentProposal = z.object({
  amendmentId: Id,
  proposer: Proposer,
  reason: TextRef,
  changes: z.array(OutlineChange),
});
export type AmendmentProposal = z.infer<typeof AmendmentProposal>;

/** `attempt` counts from 1 for each step. */
const attempt = z.object({ stepId: StepId, attempt: z.number().int() });
/** `turnId`: the coordinator is owed that turn, to revise the plan. */
const revision = z.object({ by: Id, turnId: Id });

export const PlanEvent = z.discriminatedUnion('type', [
  event('plan.drafted', PlanOrigin.extend({ number: z.number(), ...PlanOutline.shape })),
  event('plan.revised', PlanOutline),
  event('plan.card-posted', z.object({ thread: Thread })),
  event('plan.note-added', z.object({ noteId: Id, by: Id, text: TextRef, stepId: StepId.optional() })),
  event('plan.note-resolved', z.object({ noteId: Id, by: Id })),
  event('plan.revision-asked', revision),
  /** That turn ended, and the plan is as it was. */
  event('plan.revision-ended', z.object({ turnId: Id })),
  event('plan.approved', Decision.extend({ version: z.number() })),
  event('plan.discarded', z.object({ by: Id })),
  /** Without `by`, its requester has left or its project is gone. */
  event('plan.stopped', z.object({ by: Id.optional() })),
  event('plan.resumed', z.object({ by: Id })),
  /** It is a draft again, and `by` its requester. The reason is the note that is added with it. */
  event('plan.returned', revision.extend({ noteId: Id })),
  /** The step's task is to be filed, and an engineer sent. */
  event('plan.step-started', attempt.extend({ taskId: Id, bases: z.array(StepBase) })),
  event('plan.start-failed', attempt.extend({ reason: z.string().max(2000) })),
  event('plan.start-retried', attempt.extend({ by: Id })),
  /** How the step's task stands. A done one runs again when its pull request comes back. */
  event(
    'plan.step-changed',
    attempt.extend({ status: z.enum(['running', 'done', 'failed']), commit: StepCommit.optional() }),
  ),
  /** The attempt no longer counts. A result that it had is kept, and a task still at work is to be abandoned. */
  event('plan.attempt-superseded', attempt.extend({ taskId: Id.optional(), finished: z.boolean() })),
  event('plan.checkpoint-reached', attempt),
  /** `answers` holds a JSON object, by the fields' names. */
  event(
    'plan.checkpoint-answered',
    attempt.extend({ by: Id, approved: z.boolean(), answers: TextRef.optional(), note: TextRef.optional() }),
  ),
  event('plan.amendment-proposed', AmendmentProposal),
  event('plan.amendment-approved', Decision.extend({ amendmentId: Id })),
  event('plan.amendment-declined', z.object({ amendmentId: Id, by: Id, note: TextRef.optional() })),
  /** It no longer fits the plan, or the plan went back to planning. */
  event('plan.amendment-lapsed', z.object({ amendmentId: Id, reason: z.string().max(2000) })),
  /** No step can run any more. It comes again if the plan reopens and ends again. */
  event('plan.settled', z.object({ outcome: z.enum(['done', 'failed']) })),
]);
export type PlanEvent = z.infer<typeof PlanEvent>;
