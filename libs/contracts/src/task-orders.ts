import { z } from 'zod';
import { Id, Sha, TextRef, Time } from './ids.js';
import { command, event } from './message.js';
import { Thread } from './turn.js';

/** A member's Mark done, and how far the task had been verified at that moment. */
export const Override = z.object({
  by: Id,
  at: Time,
  head: Sha.optional(),
  verdict: z.object({ result: z.enum(['pass', 'issues', 'blocked']), sha: Sha, stale: z.boolean() }).optional(),
});
export type Override = z.infer<typeof Override>;

/** The highest goes first. Without one, the task waits its turn. */
const ranking = z.object({ priority: z.number().optional(), by: Id });
const reassignment = z.object({
  requester: Id,
  by: Id,
  /** Its card is somewhere that the new requester cannot use, so it gets another. */
  moved: z.boolean(),
  turnId: Id,
  /** The coordinator's conversation from now on, when the last one was not for all members to hear. */
  conversationId: Id.optional(),
});
const cardPlace = z.object({ thread: Thread, moves: z.number() });
const visit = z.object({ turnId: Id });

export class SetPriority extends command('task.set-priority', ranking) {}
export class RecordReassignment extends command('task.record-reassignment', reassignment) {}
export class OverrideDone extends command('task.override-done', Override.pick({ by: true, at: true })) {}
/** For a card that starts a thread, or went elsewhere than was asked. `moves` says which of the task's cards it is. */
export class RecordCardThread extends command('task.record-card-thread', cardPlace) {}
/** A coordinator's turn from elsewhere acts on the task, so its end must not leave the task with nobody due to act. */
export class NoteVisit extends command('task.note-visit', visit) {}

export const TaskOrderEvent = z.discriminatedUnion('type', [
  event('task.priority-set', ranking),
  /** With a `turnId`, the coordinator is owed that turn, for the new requester. `offered`: a question calls them. */
  event('task.reassigned', reassignment.partial({ turnId: true }).extend({ offered: z.boolean().optional() })),
  event('task.marked-done', Override),
  event('task.card-posted', cardPlace),
  event('task.visited', visit),
  event('task.files-added', z.object({ lists: z.array(TextRef) })),
]);
export type TaskOrderEvent = z.infer<typeof TaskOrderEvent>;

/** What those events add to a task. */
export const TaskOrders = z.object({
  priority: z.number().optional(),
  /** Only for as long as the task stays done. */
  override: Override.optional(),
  /** Who gave it to its requester, who has yet to take it on. It is `orphaned` until then. */
  assignedBy: Id.optional(),
  cardThread: Thread.optional(),
  /** The latest coordinator's turn from elsewhere that acted on it. */
  visitedBy: Id.optional(),
  /** The coordinator's latest turns for this task that have ended, oldest first. */
  lastSteps: z.array(Id).optional(),
});
