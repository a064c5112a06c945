import { z } from 'zod';
import { Id, Repo, TextRef, Title } from './ids.js';
import { GitHubPlace } from './issue.js';
import { action, command, event, query } from './message.js';
import { StartingPoint } from './starting-point.js';
import { Acceptance, LongText, TaskView } from './task.js';
import { Thread } from './turn.js';

export const HandoffOrigin = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('bot'), botId: Id, thread: Thread.optional() }),
  GitHubPlace.extend({ kind: z.literal('issue') }),
]);
export type HandoffOrigin = z.infer<typeof HandoffOrigin>;

const terms = z.object({ projectId: Id, requester: Id, origin: HandoffOrigin, title: Title, acceptance: Acceptance });
const handoff = terms.extend({ taskId: Id, request: TextRef });
const followUp = z.object({ message: TextRef, by: Id });

export class RecordHandoff extends command('handoff.record', handoff) {}
export class RecordFollowUp extends command('handoff.record-follow-up', followUp) {}
export const HandoffEvent = z.discriminatedUnion('type', [
  event('handoff.made', handoff),
  event('handoff.followed-up', followUp.extend({ taskId: Id })),
]);
export type HandoffEvent = z.infer<typeof HandoffEvent>;
export type Handoff = z.infer<typeof handoff>;

export const HandoffView = handoff.extend({ id: Id, task: TaskView });
export type HandoffView = z.infer<typeof HandoffView>;

/** Files the task and wakes the coordinator. Refused unless the requester is in the project's workspace. */
export class MakeHandoff extends action(
  'handoff.make',
  terms.extend({
    handoffId: Id,
    request: LongText,
    files: z.array(TextRef).optional(),
    startsFrom: StartingPoint.optional(),
  }),
  HandoffView,
) {}
/** `messageId` derives from the cause. A bot must name the `question` it answers while the task asks one. */
export class MessageHandoff extends action(
  'handoff.message',
  z.object({
    handoffId: Id,
    messageId: Id,
    by: Id,
    message: LongText,
    question: z.string().optional(),
    files: z.array(TextRef).optional(),
  }),
  HandoffView,
) {}

export class FindHandoff extends query(
  'handoff.find',
  z.union([z.object({ id: Id }), z.object({ taskId: Id })]),
  HandoffView.optional(),
) {}
/** The newest twenty from one bot, or from one issue. */
export class ListHandoffs extends query(
  'handoff.list',
  z.union([z.object({ botId: Id }), z.object({ repo: Repo, issue: z.number().int() })]),
  z.array(HandoffView),
) {}
