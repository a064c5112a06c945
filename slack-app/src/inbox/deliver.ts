import { DeliverMessage, Refusal, type InboxEvent, type ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import { runCommand } from '../commands/run-command.js';
import { steerEngineer } from '../jobs/steer-engineer.js';
import { EXPLANATIONS } from '../people/admission.js';
import { exclusionFor, type Visit } from '../people/people.js';
import { answerByReply } from '../questions/typed-answer.js';
import { Slack } from '../slack/slack.js';
import { leaveAside, withHeard } from '../threads/in-thread.js';
import { tellAuthor, unlessUnreachable } from './tell-author.js';
import { plainTextOf, Wording } from './wording.js';

type TurnedAway = Extract<InboxEvent, { type: 'inbox.message-turned-away' }>['data'];

export const visitOf = ({ author, direct, thread }: Omit<ReceivedMessage, 'text'>): Visit => ({
  user: author,
  channel: direct ? undefined : thread.channel,
});

export const explainExclusion = (message: TurnedAway, context: Context): Promise<void> =>
  tellAuthor(message, 'exclusion', EXPLANATIONS[message.exclusion], context).catch(unlessUnreachable);

/** Acts on a message or tells its author why not, unless it has to wait for their sign-in or behind others that do. */
export async function deliver(
  message: ReceivedMessage,
  context: Context,
  { othersWait = false } = {},
): Promise<'done' | 'waits'> {
  // Slack may have been unable to say when the message came, and a person can change while theirs is kept.
  const exclusion = await exclusionFor(visitOf(message), context);
  if (exclusion) {
    await explainExclusion({ ...message, exclusion }, context);
    return 'done';
  }
  const wording = Wording.parse(JSON.parse(await context.texts.read(message.text)));
  const appUser = (await context.get(Slack).identity()).user_id;
  const text = plainTextOf(wording, appUser);
  try {
    if (await runCommand(message, wording, context)) return 'done';
    if (await leaveAside(message, context)) return 'done';
    if (othersWait) return 'waits';
    // A message stored by an earlier release has files, but no list of them.
    const files = message.hasFiles ? (wording.files ?? [{}]) : undefined;
    if (await answerByReply(message, { text, files }, context)) return 'done';
    // Files are passed on by the thread's own agent, so it gets such a reply too.
    if ((await steerEngineer(message, text, context)) && !files) return 'done';
    await withHeard(message, context, (heard) => context.send(new DeliverMessage({ ...message, text, files, heard })));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === 'not-signed-in') return 'waits';
    await tellAuthor(message, 'refusal', error.message, context);
    return 'done';
  }
  return 'done';
}
