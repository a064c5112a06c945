import { z } from 'zod';
import { Id, Sha, TextRef } from './ids.js';
import { command, event } from './message.js';
import { StepId } from './plan-document.js';

/** The commit that a step ended on. It is not `verified` if a member marked it done, or merged it, without a pass. */
export const StepCommit = z.object({ branch: z.string(), sha: Sha, pullRequest: z.number(), verified: z.boolean() });
export type StepCommit = z.infer<typeof StepCommit>;

export const StepBase = StepCommit.extend({ stepId: StepId, taskId: Id });
export type StepBase = z.infer<typeof StepBase>;

/**
 * What makes a task one attempt at a plan's step. It starts from the first of its `bases`, is proposed into that one's
 * branch, and must hold the others too. With none it starts from the default branch.
 */
export const TaskStep = z.object({ planId: Id, planNumber: z.number(), stepId: StepId, bases: z.array(StepBase) });
export type TaskStep = z.infer<typeof TaskStep>;

/** `planned`: the task's work became that plan. `amendment`: its agent asked to change the plan. */
export const TaskHold = z.object({
  planId: Id,
  planNumber: z.number(),
  why: z.enum(['planned', 'amendment', 'stopped']),
});
export type TaskHold = z.infer<typeof TaskHold>;

/** How a held task's sentence goes on, after "It" or its name. */
export const holdWords = ({ planNumber, why }: TaskHold): string =>
  ({
    planned: `waits for plan ${planNumber}, which its work became`,
    amendment: `waits for a decision on its amendment to plan ${planNumber}`,
    stopped: `waits for plan ${planNumber} to run again`,
  })[why];

/** `superseded`: its step was changed, removed or replayed. */
const retirement = z.object({ why: z.enum(['superseded', 'discarded']) });

/** While it is held a task takes no job, wakes no coordinator and asks nobody, since its plan is what waits. */
export class HoldTask extends command('task.hold', TaskHold) {}
/** The coordinator gets a turn, and is told `note`. `heir` gets the task if its requester has left. */
export class ReleaseTask extends command(
  'task.release',
  z.object({ planId: Id, note: TextRef, heir: Id.optional() }),
) {}
/** Abandons an unfinished task that its plan no longer wants. */
export class RetireTask extends command('task.retire', retirement) {}

export const TaskHoldEvent = z.discriminatedUnion('type', [
  event('task.held', TaskHold),
  /** With a `turnId`, the coordinator is owed that turn. `question` is what the task asked when it was held. */
  event('task.released', z.object({ note: TextRef, turnId: Id.optional(), question: z.string().optional() })),
  event('task.retired', retirement),
]);
export type TaskHoldEvent = z.infer<typeof TaskHoldEvent>;

/** What those events add to a task. */
export const TaskInPlan = z.object({
  held: TaskHold.optional(),
  heldQuestion: z.string().optional(),
  releases: z.number().optional(),
  retired: retirement.shape.why.optional(),
});

export const RETIREMENT_WORDS: Record<RetireTask['data']['why'], string> = {
  superseded: 'its step was changed, removed or replayed',
  discarded: 'its plan was discarded',
};
