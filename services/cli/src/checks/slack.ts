import { LogLevel, WebClient, type Logger, type WebClientOptions } from '@slack/web-api';
import { z } from 'zod';
import { slackManifest, type Settings } from '#platform';
import { check, DEADLINE_MS, failed, passed, refused, skipped, type Finding, type Outcome } from './finding.js';

export type SlackSettings = NonNullable<Settings['slack']>;

const APPS = 'https://api.slack.com/apps';
const REDO = '`adjutant setup --redo slack`';
const REFUSALS = new Set([
  ...['invalid_auth', 'not_authed', 'account_inactive', 'token_revoked', 'token_expired'],
  ...['not_allowed_token_type', 'missing_scope'],
]);

const SlackFailure = z.object({ data: z.object({ error: z.string() }) });

const ignore = (): void => undefined;
// Whatever the client would print, it also throws.
const silent: Logger = {
  ...{ debug: ignore, info: ignore, warn: ignore, error: ignore },
  ...{ setLevel: ignore, setName: ignore, getLevel: () => LogLevel.ERROR },
};

export const slackClient = (token: string, apiUrl: string, options: WebClientOptions = {}): WebClient =>
  new WebClient(token, {
    slackApiUrl: `${apiUrl}/`,
    timeout: DEADLINE_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: silent,
    ...options,
  });

const reach = (apiUrl: string): string => `Check that this machine reaches ${apiUrl}, and try again.`;

const ifRefused =
  (fix: string) =>
  (error: unknown): Outcome => {
    const code = SlackFailure.safeParse(error).data?.data.error;
    if (!code || !REFUSALS.has(code)) throw error;
    return refused(`Slack refuses it (${code})`, fix);
  };

/** An app installed before these were asked for must still start. Each feature copes without its scope. */
const LATER_SCOPES = ['files:read', 'files:write', 'im:read'];

export function judgeScopes(granted: string[] | undefined, needed: string[]): Outcome {
  if (!granted) {
    const fix = `Compare OAuth & Permissions at ${APPS} with slack-app/manifest.json.`;
    return { status: 'unchecked', detail: 'Slack did not list them', fix };
  }
  const missing = needed.filter((scope) => !granted.includes(scope));
  if (!missing.length) return passed(`all ${needed.length} are granted`);
  const judge = missing.every((scope) => LATER_SCOPES.includes(scope)) ? failed : refused;
  return judge(
    `the bot token lacks ${missing.join(', ')}`,
    `Add what is missing under OAuth & Permissions at ${APPS}, and reinstall the app there.`,
  );
}

export async function checkBotToken(token: string, apiUrl: string): Promise<[token: Finding, scopes: Finding]> {
  const fix = `Copy the Bot User OAuth Token (xoxb-) from OAuth & Permissions at ${APPS} into ${REDO}, or ADJUTANT_SLACK_BOT_TOKEN.`;
  let scopes = skipped('the bot token did not pass');
  const finding = await check('Slack bot token', reach(apiUrl), () =>
    slackClient(token, apiUrl)
      .auth.test()
      .then(({ bot_id, user, team, response_metadata }) => {
        if (!bot_id) return refused("it is a person's token, not a bot's", fix);
        scopes = judgeScopes(response_metadata?.scopes, slackManifest().oauth_config.scopes.bot);
        return passed(`@${user} in ${team}`);
      }, ifRefused(fix)),
  );
  return [finding, { name: 'Slack scopes', ...scopes }];
}

/** Slack answers with an address, which nothing dials, so a running instance loses no event. */
export function checkAppToken(token: string | undefined, apiUrl: string): Promise<Finding> {
  const fix = `Generate an app-level token (xapp-) with connections:write under Basic Information at ${APPS}, and give it to ${REDO}, or ADJUTANT_SLACK_APP_TOKEN.`;
  return check('Slack app token', reach(apiUrl), async () => {
    if (!token)
      return skipped('Slack is reached over HTTP, where only a request from Slack can try the signing secret');
    return slackClient(token, apiUrl)
      .apps.connections.open()
      .then(() => passed('it opens Socket Mode connections'), ifRefused(fix));
  });
}

const events = (): Finding => ({
  name: 'Slack events',
  status: 'unchecked',
  detail: "Slack does not tell a bot token the app's subscriptions",
  fix: `An app made from the manifest has them. If messages get no answer, see that Event Subscriptions at ${APPS} lists ${slackManifest().settings.event_subscriptions.bot_events.join(', ')}.`,
});

export async function checkSlack({ botToken, appToken, apiUrl }: SlackSettings): Promise<Finding[]> {
  const [bot, app] = await Promise.all([checkBotToken(botToken, apiUrl), checkAppToken(appToken, apiUrl)]);
  return [...bot, app, events()];
}
