import type { Card, Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { escaped } from './text.js';

interface Listed {
  word: string;
  argument?: { usage: string };
  help: string;
}

const OPENING =
  'Write to me here, or mention me in a channel. Each thread is one conversation, and a message that you send while I work steers me. These words, sent alone, are answered at once:';

export function helpCard(commands: Listed[]): Card<Text> {
  const lines = commands.map(
    ({ word, argument, help }) => `• \`${word}${argument ? ` ${argument.usage}` : ''}\`  ${help}`,
  );
  return [{ text: escaped([OPENING, ...lines].join('\n'), LIMITS.text) }];
}
