import { z } from 'zod';
import { Id, TextRef } from './ids.js';
import { action, command, event, Nothing } from './message.js';
import { Thread } from './turn.js';

/** How often one engineer goes on after losing its computer. */
export const MAX_RECOVERIES = 2;

/**
 * A member's reply in a task's thread, for its engineer. `ts` is the reply's own. A note on a plan's step, or a comment
 * on an artifact, has neither `thread` nor `ts`.
 */
export const JobSteer = z.object({
  id: Id,
  by: Id,
  words: TextRef,
  thread: Thread.optional(),
  ts: z.string().min(1).optional(),
});
export type JobSteer = z.infer<typeof JobSteer>;

/** Refused with `no-engineer` when none is at work. */
export class AddJobSteer extends command('task.add-steer', JobSteer) {}
/** The engineer's session has it. */
export class TakeJobSteer extends command('task.take-steer', z.object({ jobId: Id, id: Id })) {}

export const JOB_STEER_EVENTS = [
  event('task.steer-added', z.object({ jobId: Id, steer: JobSteer })),
  event('task.steer-taken', z.object({ jobId: Id, steer: JobSteer })),
] as const;

/** Refused with `no-engineer`, as `AddJobSteer` is, or with `not-a-member`. */
export class SteerEngineer extends action(
  'task.steer-engineer',
  JobSteer.omit({ words: true }).extend({ taskId: Id, text: z.string().min(1) }),
  Nothing,
) {}
