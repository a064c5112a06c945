import { z } from 'zod';
import { SharedFile } from './files.js';
import { Id } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { BotAgent, CoordinatorAgent, Thread, type Turn } from './turn.js';

export const Conversation = z.object({
  agent: z.discriminatedUnion('kind', [BotAgent, CoordinatorAgent]),
  owner: Id,
  computerId: Id,
});
export type Conversation = z.infer<typeof Conversation>;

export class OpenConversation extends command('conversation.open', Conversation) {}
export const ConversationEvent = z.discriminatedUnion('type', [event('conversation.opened', Conversation)]);
export type ConversationEvent = z.infer<typeof ConversationEvent>;

export class FindConversation extends query('conversation.find', Thread, Conversation.optional()) {}

/** Picks the agent for a Slack message and queues its turn. A refusal says, to the author, why nothing will run. */
export class DeliverMessage extends action(
  'conversation.deliver-message',
  z.object({
    thread: Thread,
    ts: z.string().min(1),
    direct: z.boolean(),
    author: Id,
    text: z.string(),
    /** What others said in the thread before it, already fenced. */
    heard: z.string().optional(),
    files: z.array(SharedFile).optional(),
  }),
  Nothing,
) {}

export const chiefOfStaffId = (owner: string): string => `chief-${owner}`;
export const botComputer = (botId: string): string => `bot-${botId}`;
/** Whether only the bot's owner reads this turn. No other may reach the owner's files, notes or history. */
export const isPrivate = ({ agent, computerId }: Turn): boolean =>
  agent.kind === 'bot' && computerId === botComputer(agent.botId);
export const coordinatorComputer = (projectId: string): string => `project-${projectId}`;
