import { z } from 'zod';
import { Id } from './ids.js';
import { action, command, Nothing, query, type Message } from './message.js';
import { PlanDraft, PlanFile, StepChange, StepId } from './plan-document.js';
import { PlanOrigin, Proposer } from './plan-events.js';
import { StepCommit } from './plan-step.js';
import { Attempt, PlanNeed, PlanStatus, PlanSummary, PlanView } from './plan-view.js';
import { TaskView } from './task.js';
import { Thread } from './turn.js';

export const Remark = z.string().trim().min(1).max(3000);
const ofPlan = z.object({ planId: Id });
/** Every action with `by` is refused unless that person is a member of the plan's project. */
const asked = ofPlan.extend({ by: Id });
const attempt = z.object({ stepId: StepId, attempt: z.number().int() });

/** Refused (`invalid-plan`), with the steps' names, for a cycle, a missing step or a need that nothing produces. */
export class DraftPlan extends action('plan.draft', PlanOrigin.extend({ planId: Id, draft: PlanDraft }), PlanView) {}
/** Only for a draft. `by` is the member whose turn it is. */
export class RevisePlan extends action('plan.revise', asked.extend({ draft: PlanDraft }), PlanView) {}
/** `by` is the member whose turn it is. Policy approves nothing that another member than the requester asked for. */
export class ProposeAmendment extends action(
  'plan.propose-amendment',
  ofPlan.extend({
    by: Id.optional(),
    amendmentId: Id,
    proposer: Proposer,
    reason: Remark,
    changes: z.array(StepChange).min(1).max(25),
  }),
  PlanView,
) {}

/** With `revise`, a draft's coordinator gets a turn with all its open notes. No tool sends this or what follows. */
export class AddPlanNote extends action(
  'plan.add-note',
  asked.extend({ noteId: Id, text: Remark, stepId: StepId.optional(), revise: z.boolean().optional() }),
  Nothing,
) {}
export class ResolvePlanNote extends action('plan.resolve-note', asked.extend({ noteId: Id }), Nothing) {}
/** Gives a draft's coordinator a turn with the notes that are open. */
export class AskForRevision extends action('plan.ask-for-revision', asked.extend({ turnId: Id }), Nothing) {}
/** Any member may stop a plan. Its tasks are held, so they keep their disks and branches. */
export class StopPlan extends action('plan.stop', asked, Nothing) {}

/** This and the next five are the requester's alone (`not-yours`). Refused (`plan-changed`) for another version. */
export class ApprovePlan extends action('plan.approve', asked.extend({ version: z.number() }), Nothing) {}
/** Resumes a stopped plan, and tries again each step that could not start. */
export class RetryPlan extends action('plan.retry', asked, Nothing) {}
/** Approving is refused (`plan-changed`) if `digest` is not that of the difference it would make now. */
export class DecideAmendment extends action(
  'plan.decide-amendment',
  asked.extend({ amendmentId: Id, approved: z.boolean(), digest: Id, note: Remark.optional() }),
  Nothing,
) {}
/** Rejecting needs a note, and approving an answer to each required field. */
export class AnswerCheckpoint extends action(
  'plan.answer-checkpoint',
  asked.extend({
    ...attempt.shape,
    approved: z.boolean(),
    answers: z.record(StepId, Remark).default({}),
    note: Remark.optional(),
  }),
  Nothing,
) {}
/** For a plan that is stopped, failed or done. Once its requester has left, any member may, and takes it over. */
export class ReturnToPlanning extends action('plan.return', asked.extend({ noteId: Id, reason: Remark }), Nothing) {}
/** For a plan that does not run. Its unfinished tasks are abandoned. Once its requester has left, any member may. */
export class DiscardPlan extends action('plan.discard', asked, Nothing) {}

export class RecordPlanCard extends command('plan.record-card', z.object({ thread: Thread })) {}
export class ObserveStep extends command(
  'plan.observe-step',
  attempt.extend({ status: z.enum(['running', 'done', 'failed']), commit: StepCommit.optional() }),
) {}
export class FailStart extends command('plan.fail-start', attempt.extend({ reason: z.string().max(2000) })) {}
export class EndRevision extends command('plan.end-revision', z.object({ turnId: Id })) {}
/** For a plan whose requester, `personId`, has left or whose project is gone. */
export class OrphanPlan extends command('plan.orphan', z.object({ personId: Id })) {}

/** With `thread`, the plan whose card began that thread. */
export class FindPlan extends query(
  'plan.find',
  z.union([z.object({ id: Id }), z.object({ projectId: Id, number: z.number().int() }), z.object({ thread: Thread })]),
  PlanView.optional(),
) {}
/** Newest first. A page past the end gives the last. */
export class ListPlans extends query(
  'plan.list',
  z.object({
    projectIds: z.array(Id),
    statuses: z.array(PlanStatus).optional(),
    requester: Id.optional(),
    page: z.number().int().min(0).default(0),
    size: z.number().int().min(1).max(100).default(100),
  }),
  z.object({ total: z.number(), page: z.number(), plans: z.array(PlanSummary) }),
) {}

export async function listAllPlans(
  wanted: Pick<ListPlans['data'], 'projectIds' | 'statuses' | 'requester'>,
  send: <R>(query: Message<R>) => Promise<R>,
): Promise<PlanSummary[]> {
  const found: PlanSummary[] = [];
  for (let page = 0; ; page++) {
    const listed = await send(new ListPlans({ ...wanted, page }));
    found.push(...listed.plans);
    if (listed.page < page || found.length >= listed.total) return found;
  }
}

/** Oldest first, and at most 500. An owner's end with the plans that former members left. */
export class ListPlanNeeds extends query('plan.needs', z.object({ requester: Id }), z.array(PlanNeed)) {}
export class ExportPlan extends query('plan.export', ofPlan, PlanFile) {}

/** `summary` is its engineer's last message, and so untrusted. */
export const AttemptReport = Attempt.extend({ task: TaskView.optional(), summary: z.string().optional() });
export type AttemptReport = z.infer<typeof AttemptReport>;
/** A step's attempts, oldest first. It may be one that was removed. */
export class ReportOnStep extends query(
  'plan.report-on-step',
  ofPlan.extend({ stepId: StepId }),
  z.array(AttemptReport),
) {}
