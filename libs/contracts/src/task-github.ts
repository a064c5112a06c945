import { z } from 'zod';
import { Id, TextRef, Time } from './ids.js';
import { GitHubPlace } from './issue.js';
import { action, command, event, Nothing, query } from './message.js';

/** `at` is when it was written. */
const mention = z.object({ by: Id, place: GitHubPlace, at: Time });
const stored = mention.extend({ message: TextRef, turnId: Id });
const halt = z.object({ by: Id });

export class RecordMention extends command('task.record-mention', stored) {}
/** A member's `/stop`. The job, its cards and the coordinator's turns end, and the task asks how to go on. */
export class HaltTask extends command('task.halt', halt) {}
/** Comes before a conversation in Slack gives a task any words. */
export class NoteSlackText extends command('task.note-slack-text', Nothing) {}

/** A member's later mention on GitHub. Refused (`task-closed`) once the task is merged or abandoned. */
export class MentionTask extends action(
  'task.mention',
  mention.extend({ taskId: Id, messageId: Id, message: z.string().min(1) }),
  Nothing,
) {}

export const TaskGitHubEvent = z.discriminatedUnion('type', [
  event('task.mentioned', stored.extend({ question: z.string().optional(), afterHalt: z.boolean().optional() })),
  event('task.halted', halt),
  event('task.told-in-slack', Nothing),
]);
export type TaskGitHubEvent = z.infer<typeof TaskGitHubEvent>;

/** What those events add to a task. */
export const TaskOnGitHub = z.object({
  /** Where its later mentions were, one place for each issue or pull request, with the latest last. */
  mentionedIn: z.array(GitHubPlace).optional(),
  /** Until its status next changes. */
  halted: z.boolean().optional(),
  toldInSlack: z.boolean().optional(),
});

/** Everyone's name in Slack, to keep out of what goes to GitHub. One that is also their login is no secret there. */
export class ListSlackNames extends query('person.slack-names', Nothing, z.array(z.string())) {}

/**
 * Done under a release that watched no pull request. What has happened to it since is no news, so it is left alone
 * until someone mentions the app there, or the task is reopened.
 */
export const wasNeverWatched = (task: {
  status: string;
  pullRequest?: object;
  readings?: number;
  override?: object;
}): boolean => task.status === 'done' && task.pullRequest !== undefined && !task.readings && !task.override;

/** How the body of a pull request that was asked for in an issue begins. No other closing keyword has any effect. */
export const closingLine = (issue: number): string => `Closes #${issue}.\n\n`;
