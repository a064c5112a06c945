import { idFrom, type Conversation, type ConversationEvent, type OpenConversation, type Thread } from '#contracts';
import type { Decider } from '#eventing';

export const conversationIn = ({ channel, ts }: Thread): string => idFrom('thread', channel, ts);

/** A thread keeps the agent it began with. */
export const conversation: Decider<Conversation, OpenConversation, ConversationEvent> = {
  name: 'conversation',
  decide: (state, { data }) => (state ? [] : [{ type: 'conversation.opened', data }]),
  evolve: (_state, { data }) => data,
};
