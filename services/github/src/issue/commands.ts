export type Command = 'help' | 'status' | 'stop';

/** `ask` is the line that mentions the app. Many a request begins with a path, so "/status returns 500" is no command. */
export function commandIn(ask: string | undefined): Command | undefined {
  const line = (ask ?? '').toLowerCase().replace(/[.,!?]+(?= |$)/g, '');
  if (line.startsWith('/stop ')) return 'stop';
  const [, slash, word] = /^(?:please )?(\/?)([a-z-]+)(?: (?:please|now))?$/.exec(line) ?? [];
  if (word === 'help' || word === 'status' || word === 'stop') return word;
  return slash ? 'help' : undefined;
}

export const helpText = (slug: string): string => `Mention me in a new comment, a new issue or a review comment.

| Write | And I |
| --- | --- |
| \`@${slug}\` and a request | Start a task, or add to the one that is here. Each push is approved in Slack first |
| \`@${slug}\` and a question | Answer it here |
| \`@${slug} /status\` | Say where the task stands |
| \`@${slug} /stop\` | Stop its work, until you mention me again |
| \`@${slug} /help\` | Show this |

Edits, quotes and code do not count. I listen to signed-in members of the project who can write to this repository.`;
