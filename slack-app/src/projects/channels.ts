import { z } from 'zod';
import { BindProject, Refusal, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { EXPLANATIONS } from '../people/admission.js';
import { exclusionFor } from '../people/people.js';
import { refusalOf } from '../slack/failures.js';
import { Slack } from '../slack/slack.js';

const flag = z.boolean().optional();
const Channel = z.object({ is_member: flag, is_archived: flag, is_im: flag, is_mpim: flag, is_read_only: flag });
const Members = z.object({
  members: z.array(z.string()),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});

const NOT_INVITED = 'I am not in that channel. Invite me there with /invite, and try again.';

const unfit = (why: string): Refusal => new Refusal('channel-unfit', why);

async function isIn(channel: string, user: string, slack: Slack): Promise<boolean> {
  let cursor: string | undefined;
  do {
    const page = Members.parse(
      await slack.call(({ conversations }) => conversations.members({ channel, cursor, limit: 1000 })),
    );
    if (page.members.includes(user)) return true;
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return false;
}

/** Binding shows a project to all in a channel, so only someone who is among them may do it. */
export async function checkMayBindTo(channel: string, user: string, context: Context): Promise<void> {
  const slack = context.get(Slack);
  const reply = await slack
    .call(({ conversations }) => conversations.info({ channel }))
    .catch((error: unknown) => {
      throw refusalOf(error) === 'channel_not_found' ? unfit(NOT_INVITED) : error;
    });
  const { is_member, is_archived, is_im, is_mpim, is_read_only } = Channel.parse(reply.channel);
  if (is_im || is_mpim) throw unfit('A project is bound to a channel, not to a direct message.');
  if (is_archived) throw unfit('That channel is archived.');
  if (!is_member) throw unfit(NOT_INVITED);
  if (!(await isIn(channel, user, slack))) throw unfit('You are not in that channel. Join it first.');
  if (is_read_only) throw unfit('That channel is read-only, so I cannot post there.');
  const exclusion = await exclusionFor({ user, channel }, context);
  if (exclusion) throw unfit(EXPLANATIONS[exclusion]);
}

export async function bindChannel(binding: BindProject['data'], context: Context): Promise<ProjectView> {
  await checkMayBindTo(binding.channel, binding.by, context);
  return context.send(new BindProject(binding));
}
