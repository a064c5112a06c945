import { addresseeOf, FindBot, FindConversation, type ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import { commandIn } from '../commands/command-in.js';
import type { CommandWords } from '../commands/typed-command.js';
import { plainTextOf, type Wording } from '../inbox/wording.js';

/** "Scout: stop" in Scout's own thread is the command, and no message for its model. */
export async function commandAfterName<Command extends CommandWords>(
  commands: Command[],
  { thread, ts, direct }: ReceivedMessage,
  wording: Wording,
  appUser: string,
  { send }: Context,
): Promise<{ command: Command; argument: string } | undefined> {
  const afterColon = /[:：](.*)/s.exec(wording.text.replace(/^\s*<@[^<>]+>:/, ''))?.[1];
  if (ts === thread.ts || !afterColon) return undefined;
  const typed = commandIn(commands, { ...wording, text: afterColon }, { direct, appUser });
  const agent = typed && (await send(new FindConversation(thread)))?.agent;
  const bot = agent?.kind === 'bot' ? await send(new FindBot({ id: agent.botId })) : undefined;
  return bot && addresseeOf(plainTextOf(wording, appUser), [bot]) ? typed : undefined;
}
