import type { RespondFn, ViewResponseAction } from '@slack/bolt';
import { z } from 'zod';
import { Id, IsDeactivated, MayUseApp } from '#contracts';
import { handler, type Context } from '#eventing';
import { logger, messageOf, Rates } from '#platform';
import { notice } from '../cards/notices.js';
import { problemModal } from '../controls/interactions.js';
import { refreshHome } from '../home/show-home.js';
import { Slack } from '../slack/slack.js';
import { EXPLANATIONS } from './admission.js';
import { exclusionFor, profileOf } from './people.js';

const log = logger('slack');

const UNCHECKED = 'Slack could not tell me who you are just now, so I have done nothing. Try again in a moment.';

const Interaction = z.object({
  type: z.string(),
  user: z.object({ id: Id }),
  trigger_id: z.string().default(''),
  channel: z.object({ id: z.string(), name: z.string().optional() }).nullish(),
  container: z.object({ thread_ts: z.string().optional() }).optional(),
  view: z.object({ type: z.string(), id: z.string() }).nullish(),
});
type Interaction = z.infer<typeof Interaction>;

interface Knock {
  body: unknown;
  ack(response?: ViewResponseAction): Promise<void>;
  respond: RespondFn;
}

async function objectionTo({ user, channel }: Interaction, context: Context): Promise<string | undefined> {
  try {
    const visit = { user: user.id, channel: channel?.name === 'directmessage' ? undefined : channel?.id };
    const exclusion = await exclusionFor(visit, context);
    return exclusion && EXPLANATIONS[exclusion];
  } catch (error) {
    log.warn(`Slack did not say who pressed a button: ${messageOf(error)}`);
    return UNCHECKED;
  }
}

/** Says whether a click or a form may go on. One that may not is acked here, and its sender is told why. */
export async function admits({ body, ack, respond }: Knock, context: Context): Promise<boolean> {
  const interaction = Interaction.safeParse(body).data;
  const excess = interaction && context.get(Rates).excess('slackPresses', interaction.user.id);
  const objection = excess
    ? `I have done nothing. ${excess.reason}`
    : interaction && (await objectionTo(interaction, context));
  if (interaction && !objection) return true;

  const isForm = objection && interaction?.type === 'view_submission';
  await ack(isForm ? { response_action: 'push', view: problemModal(objection) } : undefined);
  if (!interaction || !objection || isForm) return false;

  const { user, trigger_id, container, view } = interaction;
  if (!view) {
    await respond({ response_type: 'ephemeral', replace_original: false, ...container, text: notice(objection).text });
  } else if (view.type === 'home' && !excess && objection !== UNCHECKED) {
    await refreshHome(user.id, context);
  } else {
    const modal = { trigger_id, view: problemModal(objection) };
    await context.get(Slack).call(({ views }) => (view.type === 'home' ? views.open(modal) : views.push(modal)));
  }
  return false;
}

export const mayUseApp = handler(
  MayUseApp,
  async ({ data }, context) => !(await exclusionFor({ user: data.personId }, context)),
);

export const isDeactivated = handler(
  IsDeactivated,
  async ({ data }, context) => (await profileOf(data.personId, context)).isDeactivated,
);
