import { z } from 'zod';
import { Id, Time } from './ids.js';
import { action, query } from './message.js';
import { isJob, Turn, TurnOutcome } from './turn.js';

/** Something that the web service shows. `id` is that of the bot, conversation, task, project or plan, or a `reportPageId`. */
export const Page = z.object({
  kind: z.enum(['bot', 'conversation', 'task', 'project', 'report', 'plan']),
  id: Id,
  /** The place within it that a link opens, such as `step=cart-api`. */
  anchor: z
    .string()
    .regex(/^[a-z]{1,20}=[\w-]{1,100}$/, 'must look like step=cart-api')
    .optional(),
});
export type Page = z.infer<typeof Page>;

/** Where a turn can be watched. A coordinator has no screen. */
export function pageOf({ agent, conversationId }: Turn): Page | undefined {
  if (isJob(agent)) return { kind: 'task', id: agent.taskId };
  return agent.kind === 'bot' ? { kind: 'conversation', id: conversationId } : undefined;
}

/** `local` says that only a browser on Adjutant's own machine can open it. */
export const PageLink = z.object({ url: z.url(), title: z.string(), seconds: z.number(), local: z.boolean() });
export type PageLink = z.infer<typeof PageLink>;

/** A link for that person's eyes only. Refused (`unknown-page`) alike for an outsider and for what does not exist. */
export class IssueLink extends action('page.issue-link', z.object({ personId: Id, page: Page }), PageLink) {}

export const StartedTurn = z.object({ turn: Turn, startedAt: Time, outcome: TurnOutcome.optional() });
export type StartedTurn = z.infer<typeof StartedTurn>;

/** A task's turns are those of its jobs. */
export const TurnScope = z.union([
  z.object({ computerId: Id }),
  z.object({ conversationId: Id }),
  z.object({ taskId: Id }),
]);
export type TurnScope = z.infer<typeof TurnScope>;

/** Newest first. */
export class ListStartedTurns extends query(
  'lane.started-turns',
  z.object({ of: TurnScope, limit: z.number().int().min(1).max(250) }),
  z.array(StartedTurn),
) {}

/** What a turn is in the middle of, over core NATS, for those who may read its transcript. */
export const TurnActivity = z.discriminatedUnion('type', [
  z.object({ type: z.literal('delta'), offset: z.number(), text: z.string() }),
  z.object({ type: z.literal('step'), count: z.number(), tool: z.string(), detail: z.string().optional() }),
]);
export type TurnActivity = z.infer<typeof TurnActivity>;
export const activitySubject = (turnId: string): string => `turn-activity.${turnId}`;
