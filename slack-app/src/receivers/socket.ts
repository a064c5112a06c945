import { setTimeout as delay } from 'node:timers/promises';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { SocketModeReceiver } from '@slack/bolt';
import type { Context } from '#eventing';
import { companyDispatcher, logger, messageOf, OperatorError } from '#platform';
import { listenWithBolt } from '../bolt-app.js';
import { sdkLogger } from '../slack/sdk-logger.js';
import type { Slack } from '../slack/slack.js';
import { blame, type Line } from './line.js';

const log = logger('slack');

const CHECK_MS = 200;
const LONGEST_RETRY_MS = 10_000;
const NOT_CONNECTED = 'the socket to Slack is not connected';

/** Keeps the Socket Mode connection up. */
export class Socket implements Line, OnApplicationBootstrap, OnModuleDestroy {
  connections = 0;
  private readonly receiver: SocketModeReceiver;
  private readonly closing = new AbortController();
  private failure?: string;

  constructor(
    appToken: string,
    private readonly slack: Slack,
    private readonly context: Context,
  ) {
    this.receiver = new SocketModeReceiver({
      appToken,
      dispatcher: companyDispatcher(),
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

  /** The SDK's `disconnected` event comes long after a socket has gone silent. */
  get problem(): string | undefined {
    if (this.receiver.client.websocket?.isActive()) return undefined;
    return this.failure ? `${NOT_CONNECTED}: ${this.failure}` : NOT_CONNECTED;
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
    this.connections++;
    await this.receiver.start().catch(blame('ADJUTANT_SLACK_APP_TOKEN'));
    this.failure = undefined;
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 0; !signal.aborted;) {
      try {
        await delay(Math.min(CHECK_MS * 2 ** failures, LONGEST_RETRY_MS), undefined, { signal });
        if (this.problem) await this.connect();
        failures = 0;
      } catch (error) {
        failures++;
        if (!signal.aborted) this.report(error);
      }
    }
  }

  private report(error: unknown): void {
    const failure = messageOf(error ?? 'Slack closed it');
    if (failure !== this.failure) log.warn(`Trying again, since ${NOT_CONNECTED}: ${failure}`);
    this.failure = failure;
  }
}
