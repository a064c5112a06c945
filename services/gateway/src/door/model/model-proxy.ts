import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { BorrowCopilotAccess, endTurn, parseOrRefuse, Refusal, SettleTerms } from '#contracts';
import type { CopilotPayer, Turn, TurnTerms } from '#contracts';
import { Buckets, Context, type Bucket } from '#eventing';
import { Settings } from '#platform';
import { ROUTES } from '#worker-protocol';
import { Denial, readJson } from '../http.js';
import { metered } from '../meter.js';
import { KEEP_MS } from '../turn-keys.js';
import { answerJson, jsonIn, ModelDenial, upTo } from './answers.js';
import { callCopilot } from './copilot.js';
import { admitModelCall } from './gate.js';
import { COMPLETION_PATHS, heldTo, isOnAuto, ModelRequest, modelsRoutedIn, type CompletionPath } from './hold.js';
import { callProvider, pathOf } from './provider.js';

const MAX_REQUEST_BYTES = 32_000_000;
const MAX_ANSWER_BYTES = 128_000_000;

/** Where the runtime asks which model Auto wants. It falls back from the first to the others. */
const ROUTING_PATHS = ['/auto', '/models/session', '/models/session/intent'];

const NO_PROVIDER = "This turn runs on the operator's provider, and ADJUTANT_MODEL_URL is not set.";

const ModelList = z.looseObject({ data: z.array(z.looseObject({ id: z.unknown() })) });

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  turn: Turn;
  terms: TurnTerms;
  path: string;
  signal: AbortSignal;
}

export const isModelRoute = (url: string): boolean => url.startsWith(`${ROUTES.model}/`) || url === ROUTES.copilotUser;

/** Makes a computer's model calls with the payer's key or token, which never enters the computer. */
@Injectable()
export class ModelProxy {
  /** By conversation, since a resumed session may go on with what Auto chose in an earlier turn. */
  private readonly routed: Bucket<string[]>;

  constructor(
    private readonly settings: Settings,
    private readonly context: Context,
    buckets: Buckets,
  ) {
    this.routed = buckets.open('auto-models', z.array(z.string()), { ttlMs: KEEP_MS });
  }

  /** Says no the way a provider does, since the runtime shows the reason in no other form. */
  async handle(request: IncomingMessage, response: ServerResponse, turn: Turn): Promise<void> {
    const caller = new AbortController();
    response.once('close', () => caller.abort());
    const path = (request.url ?? '').replace(ROUTES.model, '');
    try {
      const terms = await this.context.send(new SettleTerms({ turn }));
      await this.route({ request, response, turn, terms, path, signal: caller.signal });
    } catch (error) {
      if (!(error instanceof Denial) || response.headersSent) throw error;
      const code = error instanceof ModelDenial ? error.code : undefined;
      answerJson(response, { error: { message: error.message, code } }, error.status, error.headers);
    }
  }

  private async route(exchange: Exchange): Promise<void> {
    const { request, terms, path } = exchange;
    const { payer } = terms;
    const completion = COMPLETION_PATHS.find((known) => known === path);
    if (request.method === 'POST' && completion) return this.complete(exchange, completion);
    if (payer.kind !== 'provider') {
      if (request.method === 'GET' && path === ROUTES.copilotUser) return this.describeUser(exchange, payer);
      if (request.method === 'GET' && path === '/models') return this.listModels(exchange, payer);
      if (request.method === 'POST' && isOnAuto(terms) && ROUTING_PATHS.includes(path))
        return this.askAuto(exchange, payer);
    }
    throw new Denial(404, 'The gateway has no such route.');
  }

  private async complete(exchange: Exchange, path: CompletionPath): Promise<void> {
    const { request, response, turn, terms } = exchange;
    const asked = parseOrRefuse(ModelRequest, await readJson(request, MAX_REQUEST_BYTES), 'completion request');
    if (isOnAuto(terms) && !(await this.routed.get(turn.conversationId))?.includes(asked.model ?? '')) {
      throw new Denial(400, 'This turn runs on Auto, which has not chosen that model.');
    }
    await admitModelCall(turn, response, this.context);
    const body = JSON.stringify(heldTo(terms, path, asked));
    const answer = await (terms.payer.kind === 'provider'
      ? this.askProvider(exchange, body)
      : this.askCopilot(exchange, terms.payer, body));
    response.writeHead(200, { 'content-type': answer.headers.get('content-type') ?? 'application/json' });
    response.flushHeaders();
    await pipeline(metered(turn, this.context, upTo(MAX_ANSWER_BYTES, answer), Buffer.byteLength(body)), response);
  }

  private askProvider({ request, path, signal }: Exchange, body: string): Promise<Response> {
    const { model } = this.settings;
    if (!model) throw new Denial(503, NO_PROVIDER);
    if (path !== pathOf(model)) throw new Denial(404, 'The gateway has no such route.');
    return callProvider(model, request.headers, { body, signal });
  }

  private askCopilot({ request, turn, path, signal }: Exchange, payer: CopilotPayer, body?: string): Promise<Response> {
    const call = { path, body, signal, asked: request.headers, vital: !ROUTING_PATHS.includes(path) };
    return this.orEndTurn(turn, callCopilot(payer, call, this.context));
  }

  /** The runtime would retry a payer that cannot pay, and then blame its own token. */
  private orEndTurn<T>(turn: Turn, work: Promise<T>): Promise<T> {
    return work.catch(async (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      await this.context.send(endTurn(turn, { status: 'failed', reason: error.message }));
      throw new Denial(402, error.message);
    });
  }

  /** With no addresses in it, so the runtime keeps to the gateway. */
  private async describeUser({ response, turn }: Exchange, payer: CopilotPayer): Promise<void> {
    const { plan } = await this.orEndTurn(turn, this.context.send(new BorrowCopilotAccess({ payer })));
    const login = payer.kind === 'seat' ? payer.login : payer.repo.split('/')[0];
    answerJson(response, { login, copilot_plan: plan, chat_enabled: true });
  }

  /** A runtime that knows of no other model gives its sub-agents the turn's. */
  private async listModels(exchange: Exchange, payer: CopilotPayer): Promise<void> {
    const { response, terms } = exchange;
    const list = ModelList.safeParse(await jsonIn(await this.askCopilot(exchange, payer))).data;
    if (!list) throw new Denial(502, "Copilot's list of models could not be read.");
    answerJson(response, { ...list, data: list.data.filter(({ id }) => isOnAuto(terms) || id === terms.model) });
  }

  private async askAuto(exchange: Exchange, payer: CopilotPayer): Promise<void> {
    const { request, response, turn } = exchange;
    const body = JSON.stringify(parseOrRefuse(z.unknown(), await readJson(request, MAX_REQUEST_BYTES), 'request'));
    const answer = await jsonIn(await this.askCopilot(exchange, payer, body));
    const known = (await this.routed.get(turn.conversationId)) ?? [];
    await this.routed.put(turn.conversationId, [...new Set([...known, ...modelsRoutedIn(answer)])]);
    answerJson(response, answer);
  }
}
