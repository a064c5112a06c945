import type { OnApplicationBootstrap, OnModuleInit } from '@nestjs/common';
import { isValidSlackRequest, type App } from '@slack/bolt';
import { z } from 'zod';
import { parseOrRefuse, Refusal, type ReceiveSlackRequest } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf, OperatorError } from '#platform';
import { listenWithBolt } from '../bolt-app.js';
import type { Slack } from '../slack/slack.js';
import { blame, type Line } from './line.js';

const log = logger('slack');

const Payload = z.looseObject({ type: z.string(), challenge: z.string().optional() });

/** An event comes as JSON, and a click or a form as JSON inside a form field. */
function payloadIn(body: string): z.infer<typeof Payload> {
  let json: unknown;
  try {
    json = JSON.parse(body.startsWith('payload=') ? (new URLSearchParams(body).get('payload') ?? '') : body);
  } catch {
    throw new Refusal('invalid', 'The request holds no JSON payload.');
  }
  return parseOrRefuse(Payload, json, 'Slack payload');
}

/** Hands Bolt the signed requests that the web service passes on. */
export class HttpLine implements Line, OnModuleInit, OnApplicationBootstrap {
  readonly problem = undefined;
  readonly connections = 1;
  private app!: App;

  constructor(
    private readonly slack: Slack,
    private readonly context: Context,
  ) {}

  onModuleInit(): void {
    const nothing = (): Promise<void> => Promise.resolve();
    listenWithBolt({ init: (app) => (this.app = app), start: nothing, stop: nothing }, this.context);
  }

  async onApplicationBootstrap(): Promise<void> {
    try {
      await this.slack.identity().catch(blame('ADJUTANT_SLACK_BOT_TOKEN'));
    } catch (error) {
      if (error instanceof OperatorError) throw error;
      log.warn(`Slack did not answer, so the first request will ask again: ${messageOf(error)}`);
    }
  }

  /** Resolves at the ack, with what it carries. The rest of the work goes on afterwards. */
  async receive(request: ReceiveSlackRequest['data']): Promise<unknown> {
    this.checkSignature(request);
    const body = payloadIn(request.body);
    if (body.type === 'url_verification') return { challenge: body.challenge };
    return new Promise((resolve, reject) => {
      this.app
        .processEvent({ body, ack: async (answer) => resolve(answer) })
        .then(() => reject(new Error(`Nothing acknowledged a ${body.type} payload`)), reject);
    });
  }

  private checkSignature({ timestamp, signature, body }: ReceiveSlackRequest['data']): void {
    const headers = { 'x-slack-request-timestamp': Number(timestamp), 'x-slack-signature': signature };
    if (isValidSlackRequest({ signingSecret: this.slack.settings.signingSecret ?? '', headers, body })) return;
    throw new Refusal(
      'bad-signature',
      'The signature does not match ADJUTANT_SLACK_SIGNING_SECRET, or is more than five minutes old.',
    );
  }
}
