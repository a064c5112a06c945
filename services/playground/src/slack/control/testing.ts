import { Router } from 'express';
import { z } from 'zod';
import { HttpError } from '../../http-error.js';
import { isMethod } from '../api/router.js';
import { endStreams } from '../api/streams.js';
import { DOWNLOAD, faultSchema, loopbackUrl, UPLOAD } from '../faults.js';
import type { Workspace } from '../workspace.js';
import { channel, missing } from './fields.js';

const delivery = z.strictObject({
  twice: z.boolean().optional(),
  lost: z.boolean().optional(),
  first: z.enum(['app_mention', 'message']).optional(),
});

const appMessage = z.strictObject({
  username: z.string().min(1),
  channel,
  text: z.string().min(1),
  thread_ts: z.string().optional(),
});

const requestUrl = z.strictObject({ url: loopbackUrl.nullable() });

/** Ways to make Slack misbehave, and to see what the app asked of it. */
export function testControls(slack: Workspace): Router {
  const router = Router();
  const command = (path: string, run: (body: unknown) => unknown): void => {
    router.post(path, (request, response) => {
      run(request.body);
      response.json({ ok: true });
    });
  };

  command('/faults', (body) => {
    const fault = faultSchema.parse(body);
    if (!isMethod(fault.method) && ![DOWNLOAD, UPLOAD].includes(fault.method))
      throw new HttpError(400, `method: the playground has no ${fault.method}`);
    slack.faults.add(fault);
  });
  command('/faults/clear', () => slack.faults.clear());
  command('/next-delivery', (body) => (slack.messages.nextDelivery = delivery.parse(body)));
  command('/sockets/drop', () => slack.sockets.drop());
  command('/sockets/silence', () => slack.sockets.silence());
  command('/sockets/refresh', () => slack.sockets.askToRefresh());
  command('/streams/end', () => endStreams(slack, slack.messages.all()));

  router.post('/app-messages', (request, response) => {
    const draft = appMessage.parse(request.body);
    const thread_ts =
      draft.thread_ts &&
      (slack.messages.threadOf(draft.channel, draft.thread_ts) ?? missing('There is no such thread.'));
    const { ts } = slack.messages.post({ ...draft, thread_ts, user: 'another-app', bot_id: 'B0ANOTHER' });
    response.json({ channel: draft.channel, ts });
  });

  router.get('/signing-secret', (_request, response) => void response.json({ secret: slack.tokens.signingSecret }));
  router.post('/request-url', async (request, response) => {
    const { url } = requestUrl.parse(request.body);
    if (url) await slack.line.useUrl(url);
    else slack.line.useSockets();
    slack.events.deliverAll();
    response.json({ ok: true });
  });

  router.post('/scopes', (request, response) => {
    slack.scopes = z
      .strictObject({ scopes: z.array(z.string().regex(/^[\w:.]+$/)).optional() })
      .parse(request.body).scopes;
    response.json({ ok: true });
  });

  router.get('/calls', (request, response) => {
    const { method, after } = z
      .object({ method: z.string().optional(), after: z.coerce.number().default(0) })
      .parse(request.query);
    response.json({ calls: slack.calls.filter((call) => call.at > after && (!method || call.method === method)) });
  });

  return router;
}
