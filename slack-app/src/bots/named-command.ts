import { addresseeOf, FindConversation, ListBots, type BotView, type ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import { commandIn } from '../commands/command-in.js';
import type { CommandWords } from '../commands/typed-command.js';
import { plainTextOf, type Wording } from '../inbox/wording.js';

/** "Scout: stop" is the command, and no message for a model: in Scout's own thread, or as a new message about Scout. */
export async function commandAfterName<Command extends CommandWords>(
  commands: Command[],
  { thread, ts, direct, author }: ReceivedMessage,
  wording: Wording,
  appUser: string,
  { send }: Context,
): Promise<{ command: Command; argument: string; bot?: BotView } | undefined> {
  const afterColon = /[:：](.*)/s.exec(wording.text.replace(/^\s*<@[^<>]+>:/, ''))?.[1];
  const typed = afterColon && commandIn(commands, { ...wording, text: afterColon }, { direct, appUser });
  if (!typed) return undefined;
  const bot = addresseeOf(plainTextOf(wording, appUser), await send(new ListBots({ owner: author })))?.bot;
  if (!bot) return undefined;
  // To open with "Scout: search hotels in Paris" is to give Scout work.
  if (ts === thread.ts) return typed.command.argument?.required ? undefined : { ...typed, bot };
  const agent = (await send(new FindConversation(thread)))?.agent;
  return agent?.kind === 'bot' && agent.botId === bot.id ? typed : undefined;
}
