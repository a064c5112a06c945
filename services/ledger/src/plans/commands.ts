import { z } from 'zod';
import { AmendmentProposal, command, Id, PlanOrigin, PlanOutline, PolicySetting, StepId, TextRef } from '#contracts';
import type { EndRevision, FailStart, ObserveStep, OrphanPlan, RecordPlanCard } from '#contracts';

// No handler takes these from the bus. The plan's actions send them, once they have checked who asks.

const by = z.object({ by: Id });
const policy = PolicySetting.optional();
/** `departed`: the requester, who is no longer a member. */
const takeOver = by.extend({ departed: Id.optional() });

export class OpenDraft extends command(
  'plan.open-draft',
  PlanOrigin.extend({ number: z.number(), ...PlanOutline.shape, policy }),
) {}
export class ReplaceDraft extends command('plan.replace-draft', by.extend({ ...PlanOutline.shape, policy })) {}
export class AttachNote extends command(
  'plan.attach-note',
  by.extend({ noteId: Id, text: TextRef, stepId: StepId.optional(), revise: z.boolean().optional() }),
) {}
export class CloseNote extends command('plan.close-note', by.extend({ noteId: Id })) {}
export class OweRevision extends command('plan.owe-revision', by.extend({ turnId: Id })) {}
export class StartRun extends command('plan.start-run', by.extend({ version: z.number() })) {}
export class StopRun extends command('plan.stop-run', by) {}
export class RetryRun extends command('plan.retry-run', by) {}
export class ReopenDraft extends command('plan.reopen-draft', takeOver.extend({ noteId: Id, text: TextRef })) {}
export class DropPlan extends command('plan.drop', takeOver) {}
export class OpenAmendment extends command(
  'plan.open-amendment',
  AmendmentProposal.extend({ by: Id.optional(), policy }),
) {}
export class CloseAmendment extends command(
  'plan.close-amendment',
  by.extend({ amendmentId: Id, approved: z.boolean(), digest: Id, note: TextRef.optional() }),
) {}
export class CloseCheckpoint extends command(
  'plan.close-checkpoint',
  by.extend({
    stepId: StepId,
    attempt: z.number().int(),
    approved: z.boolean(),
    answers: TextRef.optional(),
    note: TextRef.optional(),
  }),
) {}

export type PlanCommand =
  | OpenDraft
  | ReplaceDraft
  | AttachNote
  | CloseNote
  | OweRevision
  | StartRun
  | StopRun
  | RetryRun
  | ReopenDraft
  | DropPlan
  | OpenAmendment
  | CloseAmendment
  | CloseCheckpoint
  | RecordPlanCard
  | ObserveStep
  | FailStart
  | EndRevision
  | OrphanPlan;
