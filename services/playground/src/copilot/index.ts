import { json, Router, type ErrorRequestHandler, type Request } from 'express';
import { z } from 'zod';
import { allows, credentialOf, tokenNamed } from '../github/auth.js';
import { copilotPlanOf, digestOf, holderOfUserToken } from '../github/login/logins.js';
import type { Store } from '../github/store.js';
import { HttpError } from '../http-error.js';
import { CompletionRequest, streamCompletion, type Completion } from '../model/completions.js';
import { playScript } from '../model/script.js';
import { MODELS, onWire } from './models.js';

const LOG_LENGTH = 500;
const AUTO_SECONDS = 3600;

const Asked = z.object({ model: z.string(), reasoning_effort: z.string().optional() });
const Hold = z.object({ held: z.boolean() });
const Quota = z.object({ account: z.string(), usedUp: z.boolean() });

export interface CopilotCall {
  /** A person's login, or an organisation's. */
  account: string;
  /** The start of the token's digest, to tell one token from the next. */
  token: string;
  model: string;
  effort?: string;
}

export type Script = (request: CompletionRequest) => Completion | Promise<Completion>;

function payerOf(store: Store, request: Request): { account: string; free: boolean } {
  const holder = holderOfUserToken(store, credentialOf(request));
  if (holder) {
    const plan = copilotPlanOf(store, holder.login);
    if (!plan) throw new HttpError(403, 'This account has no Copilot plan.');
    return { account: holder.login, free: plan === 'free' };
  }
  const token = tokenNamed(store, credentialOf(request));
  const repo = store.state.repos.find(({ installationId }) => installationId === token?.installationId);
  if (!token || !repo) throw new HttpError(401, 'Bad credentials');
  if (![token.permissions, store.state.granted].every((given) => allows(given, 'copilot_requests', 'write'))) {
    throw new HttpError(403, 'The token lacks the copilot_requests permission.');
  }
  return { account: repo.owner, free: false };
}

const answerAsCopilot: ErrorRequestHandler = (error: unknown, _request, response, next) =>
  error instanceof HttpError ? response.status(error.status).json({ error: { message: error.message } }) : next(error);

/** Copilot's API for the local GitHub's user and installation tokens, and the routes that control it. */
export function copilotRouter(store: Store, script: Script = playScript): Router {
  const calls: CopilotCall[] = [];
  const usedUp = new Set<string>();
  /** While the list of models is held, what lets each waiting request go on. */
  let held: (() => void)[] | undefined;
  const [auto] = MODELS;

  const api = Router()
    .use(json({ limit: '20mb' }))
    .get('/models', async (request, response) => {
      if (held) await new Promise<void>((release) => held?.push(release));
      payerOf(store, request);
      response.json({ object: 'list', data: MODELS.map(onWire) });
    })
    .post('/auto', (request, response) => {
      const { account } = payerOf(store, request);
      const expires_at = Math.floor(Date.now() / 1000) + AUTO_SECONDS;
      response.json({ selected_model: onWire(auto), session_token: `auto-${account}`, expires_at });
    })
    .post('/chat/completions', async (request, response) => {
      const { account, free } = payerOf(store, request);
      const { model, reasoning_effort: effort } = Asked.parse(request.body);
      const known = MODELS.find(({ id }) => id === model);
      if (!known || known.disabled || (free && known !== auto)) throw new HttpError(400, 'The model is not supported.');
      if (effort && !known.efforts?.includes(effort)) throw new HttpError(400, `${model} has no ${effort} effort.`);
      if (usedUp.has(account)) throw new HttpError(402, 'You have no quota left.');
      calls.push({ account, token: digestOf(credentialOf(request)).slice(0, 8), model, effort });
      calls.splice(0, calls.length - LOG_LENGTH);
      streamCompletion(response, await script(CompletionRequest.parse(request.body)));
    })
    .use(answerAsCopilot);

  return Router()
    .use('/copilot', api)
    .get('/control/copilot/calls', (_request, response) => void response.json({ calls }))
    .post('/control/copilot/hold', json(), (request, response) => {
      const hold = Hold.parse(request.body);
      if (!hold.held) held?.forEach((release) => release());
      held = hold.held ? (held ?? []) : undefined;
      response.json({ ok: true });
    })
    .post('/control/copilot/quota', json(), (request, response) => {
      const quota = Quota.parse(request.body);
      usedUp[quota.usedUp ? 'add' : 'delete'](quota.account);
      response.json({ ok: true });
    });
}
