import { z } from 'zod';
import { BackgroundCommand } from './background.js';
import { Id, TextRef, Time } from './ids.js';
import { action, command, event, query } from './message.js';
import { Turn } from './turn.js';

/** One person's work with bots and coordinators: in a conversation, a channel or one of its threads, or anywhere. */
const scope = z.object({
  by: Id,
  conversationId: Id.optional(),
  channel: z.string().optional(),
  threadTs: z.string().optional(),
  /** Narrows it to one bot's. */
  botId: Id.optional(),
});
export type WorkScope = z.infer<typeof scope>;

/** A `deferred` one is approved, and waits for repo writing to resume. */
const OpenCard = z.object({
  id: Id,
  turn: Turn,
  isQuestion: z.boolean(),
  isAboutScreen: z.boolean().optional(),
  /** It only says that someone drives the agent's screen. */
  asksNothing: z.boolean().optional(),
  deferred: z.boolean().optional(),
});
/** Every card that can still be withdrawn. */
export class ListOpenCards extends query('approval.open-cards', z.object({ approver: Id }), z.array(OpenCard)) {}

export const Work = z.object({
  turns: z.array(z.object({ turn: Turn, state: z.enum(['running', 'queued', 'paused']), startedAt: Time.optional() })),
  cards: z.array(OpenCard),
  commands: z.array(BackgroundCommand),
  /** The other people who have a turn in that thread or conversation. */
  others: z.array(Id),
});
export type Work = z.infer<typeof Work>;

export class FindWork extends query('work.find', scope, Work) {}

/**
 * Ends that person's turns and background commands, and withdraws their cards, without waking any agent. Each thread
 * is told. Refused (`not-yours`) when all that runs there is someone else's. Jobs go on.
 */
export class StopWork extends action('work.stop', scope.extend({ id: Id }), z.object({ conversations: z.number() })) {}

/** `turn` is any turn of the conversation, and says whose it is and where it shows. */
const stop = z.object({
  turn: Turn,
  runningId: Id.optional(),
  waitingIds: z.array(Id),
  cardIds: z.array(Id),
  commandIds: z.array(Id),
});
export type Stop = z.infer<typeof stop>;

/** The stream's id is the conversation's. */
export class OrderStop extends command('stop.order', stop) {}
export const StopEvent = z.discriminatedUnion('type', [event('stop.ordered', stop)]);
export type StopEvent = z.infer<typeof StopEvent>;

/** News is what an agent should know but is not woken for. The stream's id is the conversation's. */
export class LeaveNews extends command('news.leave', z.object({ text: TextRef })) {}
export class HandOverNews extends command('news.hand-over', z.object({ turnId: Id })) {}
export const NewsEvent = z.discriminatedUnion('type', [
  event('news.left', LeaveNews.schema),
  event('news.handed-over', HandOverNews.schema),
]);
export type NewsEvent = z.infer<typeof NewsEvent>;

/** The news that goes in front of this turn's prompt, and no other's. */
export class TakeNews extends action('news.take', z.object({ turn: Turn }), z.array(TextRef)) {}
