import type { RequestHandler } from 'express';
import { ReceiveSlackRequest, Refusal } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { bodyAsSent, rawBody, refuse } from './signed-request.js';

const log = logger('web');

/** Slack's events, clicks and forms. Slack sends an event again unless it gets a 200, so only a stored one does. */
export function slackRequests(context: Context): RequestHandler[] {
  const forward: RequestHandler = async (request, response) => {
    const received = new ReceiveSlackRequest({
      timestamp: request.get('x-slack-request-timestamp') ?? '',
      signature: request.get('x-slack-signature') ?? '',
      body: bodyAsSent(request),
    });
    try {
      const { answer } = await context.send(received);
      if (answer) response.json(answer);
      else response.end();
    } catch (error) {
      if (error instanceof Refusal) return refuse(error, response, context);
      log.warn(`A request from Slack was not stored: ${messageOf(error)}`);
      response.status(500).json({ error: 'That was not stored. Send it again.' });
    }
  };
  return [rawBody, forward];
}
