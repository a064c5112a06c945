import { z } from 'zod';
import { Id, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { LongText, TaskSummary } from './task.js';
import { Turn } from './turn.js';

export const QUIET_DAYS = 30;

const asked = z.object({ taskId: Id, by: Id });

/** A member's answer to the question that they were shown. Refused (`question-changed`) if it is no longer asked. */
export class AnswerTask extends action(
  'task.answer-question',
  asked.extend({ answerId: Id, questionId: Id, answer: LongText }),
  Nothing,
) {}
/** Keeps a task out of Needs you until `revisitAt`. Without one, it says that the task is still wanted. */
export class RevisitTask extends action('task.revisit', asked.extend({ revisitAt: Time.optional() }), Nothing) {}
export class AbandonTask extends action('task.abandon', asked, Nothing) {}

export const NeedyTask = TaskSummary.extend({ why: z.enum(['question', 'revisit', 'quiet']) });
export type NeedyTask = z.infer<typeof NeedyTask>;

/** The tasks that wait on a person at `now`, longest first. */
export class ListNeedyTasks extends query('task.needy', z.object({ requester: Id, now: Time }), z.array(NeedyTask)) {}

/** A stall is a thread whose last turn failed. Its id is that turn's. */
export const Stall = z.object({ turn: Turn, reason: z.string() });
export type Stall = z.infer<typeof Stall>;

const dismissal = z.object({ conversationId: Id, by: Id });

export class RecordDismissal extends command('stall.record-dismissal', dismissal) {}
export const StallEvent = z.discriminatedUnion('type', [event('stall.dismissed', dismissal)]);
export type StallEvent = z.infer<typeof StallEvent>;

export class ListStalls extends query('stall.list', z.object({ requester: Id }), z.array(Stall)) {}
export class ClearStall extends action(
  'stall.clear',
  z.object({ turnId: Id, by: Id, how: z.enum(['try-again', 'dismiss']) }),
  Nothing,
) {}
