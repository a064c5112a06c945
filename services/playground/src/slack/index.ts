import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import express, { Router } from 'express';
import { responseUrlRouter } from './api/response-url.js';
import { webApiRouter } from './api/router.js';
import { attributeControls } from './control/attributes.js';
import { chatControls } from './control/chat.js';
import { testControls } from './control/testing.js';
import { viewControls } from './control/views.js';
import { fileControls } from './files/controls.js';
import { fileHostRouter } from './files/host.js';
import { loadTokens } from './tokens.js';
import { Workspace, type WorkspaceOptions } from './workspace.js';

export interface LocalSlack {
  router: Router;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): void;
}

export function createSlack(options: WorkspaceOptions): LocalSlack {
  const slack = new Workspace(options);
  const json = express.json({ limit: '2mb' });
  const router = Router()
    .use('/slack/api', json, express.urlencoded({ limit: '2mb' }), webApiRouter(slack))
    .use('/slack', fileHostRouter(slack))
    .use('/control/slack/files', fileControls(slack))
    .use('/slack/responses', json, responseUrlRouter(slack))
    .use(
      '/control/slack',
      json,
      chatControls(slack),
      attributeControls(slack),
      viewControls(slack),
      testControls(slack),
    );
  return {
    router,
    upgrade: (request, socket, head) => slack.sockets.upgrade(request, socket, head),
    close() {
      slack.events.close();
      slack.sockets.close();
    },
  };
}

export function slackEnvironment({ dir, origin }: { dir: string; origin: string }): Record<string, string> {
  const tokens = loadTokens(dir);
  return {
    ADJUTANT_SLACK_BOT_TOKEN: tokens.bot,
    ADJUTANT_SLACK_APP_TOKEN: tokens.app,
    ADJUTANT_SLACK_API_URL: `${origin}/slack/api`,
    // Whoever uses this Slack is at this machine already.
    ADJUTANT_CONNECTOR_HOSTS: '127.0.0.1,localhost',
  };
}
