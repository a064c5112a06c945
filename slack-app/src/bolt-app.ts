import { App, type AppOptions, type Receiver, type ReceiverEvent, type ViewSubmitAction } from '@slack/bolt';
import { Refusal } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { answerClick, ANSWERS } from './approvals/answer-click.js';
import { pressStop } from './commands/stop-button.js';
import { pressButton, submitForm } from './controls/interactions.js';
import { showHome } from './home/show-home.js';
import { Intake } from './inbox/intake.js';
import { Directory } from './people/directory.js';
import { admits } from './people/doorman.js';
import { Recovery } from './recovery/recovery.js';
import { sdkLogger } from './slack/sdk-logger.js';
import { Slack } from './slack/slack.js';

const log = logger('slack');

/** Bolt acks an event before any listener runs, so storing has to come before Bolt. A failed store sends no ack. */
class StoreFirstApp extends App {
  constructor(
    options: AppOptions,
    private readonly store: (body: unknown) => Promise<void>,
  ) {
    super(options);
  }

  override async processEvent(event: ReceiverEvent): Promise<void> {
    try {
      await this.store(event.body);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Slack would only send the same payload again.
      log.warn(error.message);
      return event.ack();
    }
    return super.processEvent(event);
  }
}

export function listenWithBolt(receiver: Receiver, context: Context): void {
  const slack = context.get(Slack);
  const options: AppOptions = {
    receiver,
    logger: sdkLogger,
    convoStore: false,
    clientOptions: slack.clientOptions(),
    authorize: async () => {
      const { user_id, bot_id } = await slack.identity();
      return { botToken: slack.settings.botToken, botUserId: user_id, botId: bot_id };
    },
  };
  const app = new StoreFirstApp(options, (body) =>
    context
      .get(Intake)
      .store(body)
      .then(() => pressStop(body, context))
      .catch((error: unknown) => {
        if (!(error instanceof Refusal)) context.get(Recovery).noteDropped();
        throw error;
      }),
  );
  app.action(/.*/, async ({ body, action, ack, respond }) => {
    if (!(await admits({ body, ack: () => ack(), respond }, context))) return;
    const answersCard = 'action_id' in action && ANSWERS.includes(action.action_id);
    return (answersCard ? answerClick : pressButton)({ body, ack, respond }, context);
  });
  app.view<ViewSubmitAction>(/.*/, async ({ body, ack, respond }) => {
    if (await admits({ body, ack, respond }, context)) await submitForm({ body, ack }, context);
  });
  app.event('user_change', async ({ event }) => context.get(Directory).forget(event.user.id));
  app.event('app_home_opened', ({ event }) => showHome(event, context));
  app.error(async (error) => log.warn(`A Slack payload was not handled: ${messageOf(error)}`));
}
