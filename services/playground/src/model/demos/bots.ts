import type { CompletionRequest } from '../completions.js';

/** Says what the bot was told of itself, so that a new name or new instructions can be seen to arrive. */
export const whoAreYouDemo = {
  example: 'Who are you?',
  asked: /\bwho are you\b/i,
  play({ messages }: CompletionRequest): { text: string } {
    const brief = messages[0]?.content ?? '';
    const name = /You are (.+?), the personal agent/.exec(brief)?.[1] ?? 'your bot';
    const instruction = /standing instructions:\n(.+)/.exec(brief)?.[1];
    return {
      text: `I am ${name}. ${instruction ? `My instructions begin: "${instruction}"` : 'I have no instructions yet.'}`,
    };
  },
};
