import { idFrom, type RefuseMessage } from '#contracts';
import type { Context } from '#eventing';
import { isDiskLow, LOW_DISK, Rates, Settings } from '#platform';
import { commandIn } from '../commands/command-in.js';
import { COMMANDS } from '../commands/commands.js';
import type { Incoming } from './incoming.js';

/** With its attachments. Slack cuts a message's own text at 40,000 characters. */
const MAX_BYTES = 1_000_000;

type Objection = Pick<RefuseMessage['data'], 'reason' | 'noticeId'>;

/** The limit that a new message is over, if any. A stop must always work, and other commands need next to no disk. */
export function objectionTo(message: Incoming, appUser: string, { get }: Context): Objection | undefined {
  const { thread, ts, author, direct, wording, hasFiles } = message;
  const because = (why: string): Objection => ({
    reason: `I have not acted on your message. ${why}`,
    noticeId: idFrom('over-limit', thread.channel, ts),
  });
  const bytes = Buffer.byteLength(JSON.stringify(wording));
  if (bytes > MAX_BYTES) return because(`It is ${bytes} bytes long, and the limit is ${MAX_BYTES}.`);

  const command = hasFiles ? undefined : commandIn(COMMANDS, wording, { direct, appUser })?.command;
  if (command?.word === 'stop') return undefined;
  const excess = get(Rates).excess('slackMessages', author);
  if (excess) {
    // One notice a thread, or the notices would be a flood of their own.
    return {
      reason: `I have not acted on your message, and will not on those that follow it for now. ${excess.reason}`,
      noticeId: idFrom('too-fast', author, thread.channel, thread.ts, excess.minuteId),
    };
  }
  return !command && isDiskLow(get(Settings)) ? because(`${LOW_DISK} Send it again then.`) : undefined;
}
