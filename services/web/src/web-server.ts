import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import express, { type ErrorRequestHandler } from 'express';
import { z } from 'zod';
import { Context, EventingAdmin } from '#eventing';
import { logger, messageOf, OperatorError, Settings } from '#platform';
import { connectorSignInRoutes } from './connectors/sign-in-routes.js';
import { health } from './health.js';
import { metrics } from './metrics/route.js';
import { pageRoutes } from './pages/routes.js';
import { PageSockets } from './pages/sockets.js';
import { slackRequests } from './slack-requests.js';
import { limitProbes, limitVisitors } from './too-fast.js';
import { webhooks } from './webhooks.js';

const log = logger('web');

@Injectable()
export class WebServer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly server: Server;

  constructor(
    private readonly settings: Settings,
    admin: EventingAdmin,
    context: Context,
    private readonly sockets: PageSockets,
  ) {
    const app = express().disable('x-powered-by').disable('etag');
    app.get('/healthz', limitProbes(context), health(admin));
    // No rate: a refusal costs as much, and a stranger who shares the kubelet's address could have the pod restarted.
    app.get('/livez', (_request, response) => void response.json({}));
    app.get('/metrics', limitProbes(context), metrics(context));
    app.post('/github/webhooks', webhooks(context));
    app.post('/slack/events', slackRequests(context));
    app.use(limitVisitors(context));
    app.use(connectorSignInRoutes(settings.publicUrl, context));
    app.use(pageRoutes(settings.publicUrl, context));
    app.use((_request, response) => void response.status(404).json({ error: 'There is no such page.' }));
    app.use(answerErrors);
    this.server = createServer(app).on('upgrade', sockets.upgrade);
  }

  async onApplicationBootstrap(): Promise<void> {
    const { host, port } = this.settings;
    await once(this.server.listen(port, host), 'listening').catch((error: unknown) => {
      throw new OperatorError(`Cannot listen on ADJUTANT_HOST and ADJUTANT_PORT: ${messageOf(error)}`);
    });
  }

  async onModuleDestroy(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    this.sockets.closeAll();
    await closed;
  }
}

const ClientError = z
  .object({ status: z.number().min(400).max(499), message: z.string(), limit: z.number().optional() })
  .transform(({ status, message, limit }) => ({
    status,
    message: limit ? `The request is too large. The limit is ${limit} bytes.` : message,
  }));

const answerErrors: ErrorRequestHandler = (error: unknown, request, response, _next) => {
  const refused = ClientError.safeParse(error).data;
  if (!refused) log.warn({ err: error }, `${request.method} ${request.path} failed`);
  response.status(refused?.status ?? 503).json({ error: refused?.message ?? 'That failed. Try again later.' });
};
