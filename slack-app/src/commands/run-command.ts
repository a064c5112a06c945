import { idFrom, type ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import { commandAfterName } from '../bots/named-command.js';
import type { Wording } from '../inbox/wording.js';
import { Outbox } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';
import { commandIn } from './command-in.js';
import { COMMANDS } from './commands.js';

/** Answers a message that is a typed command, and says whether it was one. */
export async function runCommand(message: ReceivedMessage, wording: Wording, context: Context): Promise<boolean> {
  const { thread, ts, author, direct, hasFiles } = message;
  const appUser = (await context.get(Slack).identity()).user_id;
  if (hasFiles) return false;
  const typed =
    commandIn(COMMANDS, wording, { direct, appUser }) ??
    (await commandAfterName(COMMANDS, message, wording, appUser, context));
  if (!typed) return false;
  const id = idFrom('typed-command', thread.channel, ts);
  const { command, ...invocation } = typed;
  const answer = await command.run({ ...invocation, id, message }, context);
  const to = { channel: thread.channel, threadTs: thread.ts, person: author };
  if (answer) await context.get(Outbox).postOnce(id, to, answer);
  return true;
}
