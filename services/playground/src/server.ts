import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { messageOf, OperatorError } from '#platform';
import { ChangeFeed } from './change-feed.js';
import { LOOPBACK, originOf, placeOf, type Address } from './environment.js';
import { createGitHub, type GitHubOptions } from './github/index.js';
import { refuseForeign, requireJsonPosts, whyForeign } from './guard.js';
import { answerErrors, HttpError } from './http-error.js';
import { modelRouter } from './model/index.js';
import { pageRouter } from './page-router.js';
import { createSlack } from './slack/index.js';

export interface Playground {
  url: string;
  close(): Promise<void>;
}

type Choices = Pick<GitHubOptions, 'webhookUrl' | 'script' | 'testsOnly'> & { ackSeconds?: number };

export async function startPlayground(options: Address & Choices): Promise<Playground> {
  // The parts need the port, which is known only after listening. A request that comes early waits for them.
  const server = createServer();
  // Clients close their idle connections. On a busy machine one that this end closed could be in use again already.
  server.keepAliveTimeout = 0;
  const port = await listen(server, options.port);
  const mounting = mountParts({ home: options.home, port }, options);
  server.on('request', (request, response) => {
    mounting.then(({ app }) => void app(request, response)).catch(() => response.destroy());
  });
  const parts = await mounting.catch(async (error: unknown) => {
    await stop(server);
    throw error;
  });
  server.on('upgrade', (request, socket, head) => {
    if (whyForeign(request.headers)) socket.destroy();
    else parts.slack.upgrade(request, socket, head);
  });
  return {
    url: originOf(port),
    async close() {
      parts.slack.close();
      await Promise.all([stop(server), parts.github.close()]);
    },
  };
}

interface Parts {
  app: express.Express;
  slack: ReturnType<typeof createSlack>;
  github: Awaited<ReturnType<typeof createGitHub>>;
}

async function mountParts(address: Address, { webhookUrl, script, testsOnly, ackSeconds }: Choices): Promise<Parts> {
  const changes = new ChangeFeed();
  const slack = createSlack({ ...placeOf('slack', address), ackSeconds, onChange: () => changes.announce('slack') });
  const github = await createGitHub({
    ...placeOf('github', address),
    webhookUrl,
    script,
    testsOnly,
    onChange: () => changes.announce('github'),
  });
  const app = express().disable('x-powered-by');
  app.use(refuseForeign);
  app.use('/control', requireJsonPosts);
  app.get('/control/changes', changes.listen);
  app.use(pageRouter(), slack.router, github.router, modelRouter({ dir: placeOf('model', address).dir }));
  app.use((request) => {
    throw new HttpError(404, `The playground has no ${request.method} ${request.path}.`);
  });
  app.use(answerErrors);
  return { app, slack, github };
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new OperatorError(`The playground cannot take port ${port}: ${cause}. Set ADJUTANT_PLAYGROUND_PORT.`);
  }
  return (server.address() as AddressInfo).port;
}

async function stop(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  server.closeAllConnections();
  await closed;
}
