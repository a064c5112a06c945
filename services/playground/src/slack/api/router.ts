import { Router, type Request } from 'express';
import { slackManifest } from '#platform';
import { APP, TEAM } from '../directory.js';
import { fileMethods } from '../files/methods.js';
import { refuse, SlackError } from '../slack-error.js';
import type { Workspace } from '../workspace.js';
import { VALIDATE_BLOCKS, validateBlocks } from './blocks.js';
import { chatMethods } from './chat.js';
import { conversationMethods } from './conversations.js';
import type { Method } from './method.js';
import { streamMethods } from './streams.js';
import { userMethods } from './users.js';
import { viewMethods } from './views.js';

const manifestScopes = slackManifest().oauth_config.scopes.bot;

const OPEN_SOCKET = 'apps.connections.open';

const methods = new Map<string, Method>([
  ...Object.entries({ ...chatMethods, ...streamMethods, ...conversationMethods, ...userMethods, ...viewMethods }),
  ...Object.entries(fileMethods),
  [VALIDATE_BLOCKS, validateBlocks],
  [OPEN_SOCKET, ({ origin, sockets }) => ({ url: origin.replace('http', 'ws') + sockets.issuePath() })],
  [
    'auth.test',
    ({ origin }) => ({
      url: `${origin}/`,
      team: TEAM.domain,
      team_id: TEAM.id,
      user: APP.user,
      user_id: APP.user,
      bot_id: APP.botId,
      is_enterprise_install: false,
    }),
  ],
]);

export const isMethod = (name: string): boolean => methods.has(name);
export const methodNames = (): string[] => [...methods.keys()];

/** A form carries these as JSON text. Text that is not JSON stays as it is, for the method to refuse. */
function decodeStructures(args: Record<string, unknown>): Record<string, unknown> {
  const decoded = { ...args };
  for (const name of ['blocks', 'attachments', 'metadata', 'chunks', 'view', 'files']) {
    try {
      if (typeof args[name] === 'string') decoded[name] = JSON.parse(args[name]);
    } catch {
      continue;
    }
  }
  return decoded;
}

function checkToken({ tokens }: Workspace, method: string, token: unknown): void {
  if (!token) refuse('not_authed');
  if (token !== tokens.bot && token !== tokens.app) refuse('invalid_auth');
  if (token !== (method === OPEN_SOCKET ? tokens.app : tokens.bot)) refuse('not_allowed_token_type');
}

function readCall(request: Request): { token: unknown; args: Record<string, unknown> } {
  const { token, ...args } = decodeStructures({ ...request.query, ...request.body });
  return { token: request.get('authorization')?.replace(/^Bearer /i, '') ?? token, args };
}

export function webApiRouter(slack: Workspace): Router {
  return Router().all('/:method', (request, response) => {
    const { method } = request.params;
    const { token, args } = readCall(request);
    const fault = slack.faults.take(method, args);
    const call = { method, args, fault: fault?.kind };
    const answer = (body: object): void =>
      void (fault?.kind === 'drop_response' ? response.destroy() : response.json(body));
    try {
      if (fault?.kind === 'rate_limit') {
        response.status(429).set('retry-after', String(fault.retry_after));
        refuse('ratelimited');
      }
      if (fault?.kind === 'server_error') {
        response.status(500);
        refuse('internal_error');
      }
      if (fault?.kind === 'error') refuse(fault.error);
      const run = methods.get(method) ?? refuse('unknown_method');
      if (method !== VALIDATE_BLOCKS) checkToken(slack, method, token);
      if (token === slack.tokens.bot) response.set('x-oauth-scopes', (slack.scopes ?? manifestScopes).join());
      answer({ ok: true, ...run(slack, args) });
      slack.record({ ...call, ok: true });
    } catch (error) {
      if (!(error instanceof SlackError)) throw error;
      const { code, details } = error;
      answer({ ok: false, error: code, response_metadata: { messages: details.map((line) => `[ERROR] ${line}`) } });
      slack.record({ ...call, ok: false, error: code, details });
    }
  });
}
