import type { RespondFn } from '@slack/bolt';
import { z } from 'zod';
import { AnswerApproval, Id, parseOrRefuse, Refusal } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { APPROVE, DECLINE } from '../cards/approval.js';
import { GRANT_ACTIONS } from '../cards/grants.js';
import { notice } from '../cards/notices.js';

const log = logger('slack');

const NOT_STORED = 'I could not confirm that your answer was saved. If the card still has its buttons, press again.';

export const ANSWERS: string[] = [APPROVE, GRANT_ACTIONS.give, DECLINE];

const Click = z.object({
  user: z.object({ id: Id }),
  container: z.object({ thread_ts: z.string().optional() }),
  actions: z.tuple([z.object({ action_id: z.enum(ANSWERS), value: Id, action_ts: z.string() })]),
});
type Click = z.infer<typeof Click>;

interface Interaction {
  body: unknown;
  ack(): Promise<void>;
  respond: RespondFn;
}

/** Gives what the person must be told, when their answer did not count. */
async function store({ user, actions: [button] }: Click, { send }: Context): Promise<string | undefined> {
  const verdict = button.action_id === DECLINE ? 'denied' : 'granted';
  const forTask = button.action_id === GRANT_ACTIONS.give;
  try {
    await causedBy({ causationId: `slack-click:${user.id}:${button.action_ts}`, actor: user.id }, () =>
      send(new AnswerApproval(button.value, { verdict, by: user.id, forTask })),
    );
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    log.warn({ approvalId: button.value }, `An answer was not stored: ${messageOf(error)}`);
    return NOT_STORED;
  }
}

/** Slack never sends a click again, so the answer is stored before the ack. The card changes when its event comes. */
export async function answerClick({ body, ack, respond }: Interaction, context: Context): Promise<void> {
  let click: Click;
  try {
    click = parseOrRefuse(Click, body, 'Slack click');
  } catch (error) {
    await ack();
    throw error;
  }
  const problem = await store(click, context);
  const privately = { response_type: 'ephemeral', replace_original: false, ...click.container } as const;
  await Promise.all([ack(), problem && respond({ ...privately, text: notice(problem).text })]);
}
