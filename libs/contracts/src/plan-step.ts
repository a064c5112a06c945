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

/** While it is held a task takes no job, wakes no coordinator and asks nobody, since its plan is what waits. */
export class HoldTask extends command('task.hold', TaskHold) {}
/** The coordinator gets a turn, and is told `note`. */
export class ReleaseTask extends command('task.release', z.object({ note: TextRef })) {}

export const TaskHoldEvent = z.discriminatedUnion('type', [
  event('task.held', TaskHold),
  event('task.released', ReleaseTask.schema),
]);
export type TaskHoldEvent = z.infer<typeof TaskHoldEvent>;
