import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { WebAPIRateLimitedError, WebClient, type WebClientOptions } from '@slack/web-api';
import { z } from 'zod';
import { logger, OperatorError, Settings } from '#platform';
import { refusalOf } from './failures.js';
import { sdkLogger } from './sdk-logger.js';

const log = logger('slack');

const TIMEOUT_MS = 15_000;
const RATE_LIMIT_WAITS = 5;

const Identity = z.object({
  user_id: z.string(),
  bot_id: z.string(),
  team_id: z.string(),
  enterprise_id: z.string().nullish(),
});
type Identity = z.infer<typeof Identity>;

/** Slack's Web API. */
@Injectable()
export class Slack implements OnModuleDestroy {
  readonly settings: NonNullable<Settings['slack']>;
  readonly client: WebClient;
  private readonly closing = new AbortController();
  /** Aborts at shutdown. */
  readonly closed = this.closing.signal;
  private self?: Identity;

  constructor({ slack }: Settings) {
    if (!slack) throw new OperatorError('ADJUTANT_SLACK_BOT_TOKEN and ADJUTANT_SLACK_APP_TOKEN are not set');
    this.settings = slack;
    this.client = new WebClient(slack.botToken, this.clientOptions());
  }

  /** The client's own retries would post a message twice after a lost response. */
  clientOptions(): WebClientOptions {
    return {
      slackApiUrl: `${this.settings.apiUrl}/`,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      timeout: TIMEOUT_MS,
      logger: sdkLogger,
    };
  }

  async identity(): Promise<Identity> {
    return (this.self ??= Identity.parse(await this.client.auth.test()));
  }

  /** Waits out a rate limit, the one failure after which a call has certainly done nothing. */
  async call<T>(request: (client: WebClient) => Promise<T>): Promise<T> {
    for (let waits = 0; ; waits++) {
      this.closing.signal.throwIfAborted();
      try {
        return await request(this.client);
      } catch (error) {
        if (!(error instanceof WebAPIRateLimitedError) || waits === RATE_LIMIT_WAITS) throw error;
        await delay(error.retryAfter * 1000, undefined, { signal: this.closing.signal });
      }
    }
  }

  /** For what a workspace may not allow, or may already be so. A clear no gives nothing; other failures throw. */
  async ifAllowed<T>(request: (client: WebClient) => Promise<T>): Promise<T | undefined> {
    try {
      return await this.call(request);
    } catch (error) {
      const code = refusalOf(error);
      if (!code) throw error;
      log[code === 'missing_scope' ? 'warn' : 'debug']({ code }, 'Slack refused an optional call');
      return undefined;
    }
  }

  onModuleDestroy(): void {
    this.closing.abort();
  }
}
