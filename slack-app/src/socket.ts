import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { SocketModeReceiver } from '@slack/bolt';
import { Context } from '#eventing';
import { logger, messageOf, OperatorError } from '#platform';
import { listenWithBolt } from './bolt-app.js';
import { refusalOf } from './slack/failures.js';
import { sdkLogger } from './slack/sdk-logger.js';
import { Slack } from './slack/slack.js';

const log = logger('slack');

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 10_000;
const NOT_CONNECTED = 'the socket to Slack is not connected';

const blame =
  (variable: string) =>
  (error: unknown): never => {
    const code = refusalOf(error);
    throw code ? new OperatorError(`Slack refused ${variable} (${code}); check it in the Slack app's settings`) : error;
  };

/** Keeps the Socket Mode connection up. */
@Injectable()
export class Socket implements OnApplicationBootstrap, OnModuleDestroy {
  /** Why no message would arrive now. */
  problem?: string = NOT_CONNECTED;
  private readonly receiver: SocketModeReceiver;
  private readonly closing = new AbortController();
  private dropped: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly slack: Slack,
    private readonly context: Context,
  ) {
    this.receiver = new SocketModeReceiver({
      appToken: slack.settings.appToken,
      logger: sdkLogger,
      // When the SDK's own reconnect fails, it stops for good with an unhandled rejection.
      autoReconnectEnabled: false,
      installerOptions: { clientOptions: slack.clientOptions() },
      processEventErrorHandler: async ({ error }) => {
        log.warn(`A Slack payload was not acknowledged: ${messageOf(error)}`);
        return false;
      },
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    listenWithBolt(this.receiver, this.context);
    await this.connect().catch((error: unknown) => {
      if (error instanceof OperatorError) throw error;
      this.report(error);
    });
    void this.stayConnected();
  }

  async onModuleDestroy(): Promise<void> {
    this.closing.abort();
    await this.receiver.stop();
  }

  private async connect(): Promise<void> {
    await this.slack.identity().catch(blame('ADJUTANT_SLACK_BOT_TOKEN'));
    this.closing.signal.throwIfAborted();
    await this.receiver.start().catch(blame('ADJUTANT_SLACK_APP_TOKEN'));
    this.problem = undefined;
    this.dropped = new Promise((resolve) => this.receiver.client.once('disconnected', resolve));
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 0; !signal.aborted;) {
      await this.dropped;
      this.problem ??= NOT_CONNECTED;
      try {
        await delay(Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS), undefined, { signal });
        await this.connect();
        failures = 0;
      } catch (error) {
        failures++;
        if (!signal.aborted) this.report(error);
      }
    }
  }

  private report(error: unknown): void {
    const problem = `${NOT_CONNECTED}: ${messageOf(error ?? 'Slack closed it')}`;
    if (problem !== this.problem) log.warn(`Trying again, since ${problem}`);
    this.problem = problem;
  }
}
