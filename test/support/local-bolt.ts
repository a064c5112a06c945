import { App, LogLevel, SocketModeReceiver } from '@slack/bolt';
import { WebClient } from '@slack/web-api';

type Variables = Record<string, string>;

const clientOptions = (slack: Variables) => ({ slackApiUrl: `${slack.ADJUTANT_SLACK_API_URL}/` });

/** A Web API client for the playground that never retries. */
export const localWebClient = (slack: Variables, token = slack.ADJUTANT_SLACK_BOT_TOKEN) =>
  new WebClient(token, {
    ...clientOptions(slack),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: {
      debug() {},
      info() {},
      warn() {},
      error() {},
      setLevel() {},
      setName() {},
      getLevel: () => LogLevel.ERROR,
    },
  });

/** A plain Bolt app for the playground, not yet started, that also hears its own messages. */
export const localBolt = (slack: Variables, clientPingTimeout?: number) =>
  new App({
    token: slack.ADJUTANT_SLACK_BOT_TOKEN,
    receiver: new SocketModeReceiver({
      appToken: slack.ADJUTANT_SLACK_APP_TOKEN,
      clientPingTimeout,
      logLevel: LogLevel.ERROR,
      installerOptions: { clientOptions: clientOptions(slack) },
    }),
    ignoreSelf: false,
    logLevel: LogLevel.ERROR,
    clientOptions: clientOptions(slack),
  });
