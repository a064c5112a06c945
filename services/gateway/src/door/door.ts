import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Server, Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex, Writable } from 'node:stream';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { IdentifyComputer, parseOrRefuse, type Turn } from '#contracts';
import { Context, Copies } from '#eventing';
import { logger, messageOf, OperatorError, Rates, Settings, type Rate } from '#platform';
import { CliReport, MAX_PART_BYTES, Permission, ROUTES, ToolCall, VERDICT_SCREENSHOTS } from '#worker-protocol';
import { answerPermission } from '../access/permit.js';
import { answerCliReport } from '../connections/log-run.js';
import { serveFile } from '../files/attachments.js';
import { GitProxy } from '../git/index.js';
import { noteAgentAtWork } from '../prepared/prepared-home.js';
import { DriverKeys } from '../screen/driver-keys.js';
import { Screens } from '../screen/screens.js';
import { waitForDriver } from '../screen/wait-for-driver.js';
import { callTool } from '../tools/index.js';
import { Denial, deny, denyOnSocket, readJson, secretIn } from './http.js';
import { isModelRoute, ModelProxy } from './model/model-proxy.js';
import { OutboundProxy } from './outbound/outbound-proxy.js';
import { listenForPods } from './pod-port.js';
import { listenIn } from './socket-file.js';
import { TurnKeys } from './turn-keys.js';
import { Workers } from './workers/workers.js';

const log = logger('gateway');

const MAX_CALL_BYTES = 1_000_000;
const MAX_FILE_BYTES = Math.max(MAX_PART_BYTES, VERDICT_SCREENSHOTS.count * VERDICT_SCREENSHOTS.bytes);
const CALL_LIMITS = new Map<string, number>([
  [ROUTES.tools, MAX_CALL_BYTES],
  [ROUTES.toolsWithBytes, MAX_CALL_BYTES + Math.ceil((MAX_FILE_BYTES * 4) / 3)],
]);
const STAND_BY_MS = 1000;
const CHALLENGE = 'Basic realm="Adjutant"';
const NEEDS_KEY = 'This needs the key of a running turn.';

const answer = (response: ServerResponse, result: object): void =>
  void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result));

/** The one way out of a computer. It finds out who is asking, and hands the request on. */
@Injectable()
export class Door implements OnApplicationBootstrap, OnModuleDestroy {
  // A large push may take longer to arrive than Node allows by default.
  private readonly server = createServer({ requestTimeout: 0, headersTimeout: 60_000 });
  private readonly sockets = new Set<Socket>();
  private podPort?: Server;
  private standingBy?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly settings: Settings,
    private readonly context: Context,
    private readonly keys: TurnKeys,
    private readonly workers: Workers,
    private readonly model: ModelProxy,
    private readonly git: GitProxy,
    private readonly outbound: OutboundProxy,
  ) {
    this.server
      .on('connection', (socket) => {
        this.sockets.add(socket);
        socket.on('close', () => this.sockets.delete(socket)).on('error', () => socket.destroy());
      })
      .on('request', (request, response) => void this.route(request, response).catch((error) => deny(response, error)))
      .on('upgrade', (request, socket, head) => {
        this.admitWorker(request, socket, head).catch((error) => denyOnSocket(socket, error));
      })
      .on('connect', (request, socket, head) => {
        this.tunnel(request, socket, head).catch((error) => denyOnSocket(socket, error));
      });
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.listen().catch((error: unknown) => {
      throw new OperatorError(`Cannot open the gateway's socket under ADJUTANT_HOME: ${messageOf(error)}`);
    });
    const { host, gatewayPort } = this.settings;
    if (gatewayPort) this.podPort = await listenForPods(this.server, host, gatewayPort);
  }

  onModuleDestroy(): void {
    this.closed = true;
    clearTimeout(this.standingBy);
    this.server.close();
    this.podPort?.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** A second gateway on one folder takes over when the first is gone. */
  private async listen(): Promise<void> {
    // Two that find the socket free at once both listen, and only the later is reached.
    const isSure = this.server.listening && !this.context.get(Copies).areSeveral;
    if (!isSure) await listenIn(join(this.settings.home, 'gateway'), this.server);
    if (this.closed) return void this.server.close();
    const retry = (): void => void this.listen().catch((error: unknown) => log.error(messageOf(error)));
    this.standingBy = setTimeout(retry, STAND_BY_MS);
  }

  private async route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', method } = request;
    if (!url.startsWith('/')) {
      await this.admitToProxy(request, response);
      return this.outbound.forward(request, response);
    }
    const turn = await this.keys.turnOf(secretIn(request.headers.authorization));
    if (!turn) throw new Denial(401, NEEDS_KEY, { 'www-authenticate': CHALLENGE });
    this.count('gateway', turn.computerId);
    // A push or a tool call may itself end the turn, and must still be answered.
    if (url.startsWith(ROUTES.git)) return this.git.handle(request, response, turn);
    const limit = method === 'POST' && CALL_LIMITS.get(url);
    if (limit) return this.answerCall(await readJson(request, limit), response, turn);
    if (method === 'POST' && url === ROUTES.permissions) return this.answerRuntime(request, response, turn);
    if (method === 'POST' && url === ROUTES.cliRuns) return this.answerCli(request, response, turn);
    if (method === 'POST' && url === ROUTES.screenWait)
      return answer(response, await waitForDriver(turn, this.context));
    if (method === 'GET' && url.startsWith(ROUTES.files)) {
      return serveFile(url.slice(ROUTES.files.length), response, turn, this.context);
    }
    if (isModelRoute(url)) {
      this.keys.closeAtEnd(turn, response);
      await noteAgentAtWork(turn, this.context);
      return this.model.handle(request, response, turn);
    }
    throw new Denial(404, 'The gateway has no such route.');
  }

  private async answerCall(body: unknown, response: ServerResponse, turn: Turn): Promise<void> {
    const call = parseOrRefuse(ToolCall, body, 'tool call');
    answer(response, await callTool(turn, call, this.context));
  }

  private async answerRuntime(request: IncomingMessage, response: ServerResponse, turn: Turn): Promise<void> {
    const asked = parseOrRefuse(Permission, await readJson(request, MAX_CALL_BYTES), 'permission request');
    answer(response, await answerPermission(turn, asked, this.context));
  }

  private async answerCli(request: IncomingMessage, response: ServerResponse, turn: Turn): Promise<void> {
    const report = parseOrRefuse(CliReport, await readJson(request, MAX_CALL_BYTES), 'report of a run');
    answer(response, await answerCliReport(turn, report, this.context));
  }

  private async admitWorker(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const isScreen = request.url?.startsWith(ROUTES.screens);
    if (!isScreen && request.url !== ROUTES.worker) throw new Denial(404, 'The gateway has no such route.');
    const credential = secretIn(request.headers.authorization);
    const computerId = credential && (await this.context.send(new IdentifyComputer({ credential })));
    if (!computerId) throw new Denial(401, "This needs a computer's credential.");
    this.count('gateway', computerId);
    if (isScreen) return this.context.get(Screens).accept(computerId, request, socket, head);
    this.workers.accept(computerId, request, socket, head);
  }

  private async tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    await this.admitToProxy(request, socket);
    await this.outbound.tunnel(request, socket, head);
  }

  private async admitToProxy({ headers }: IncomingMessage, stream: Writable): Promise<void> {
    const key = secretIn(headers['proxy-authorization']);
    if (this.context.get(DriverKeys).admits(key, stream)) return;
    const turn = await this.keys.turnOf(key);
    if (!turn) throw new Denial(407, NEEDS_KEY, { 'proxy-authenticate': CHALLENGE });
    this.count('outbound', turn.computerId);
    this.keys.closeAtEnd(turn, stream);
  }

  private count(rate: Rate, computerId: string): void {
    const excess = this.context.get(Rates).excess(rate, computerId);
    if (excess) throw new Denial(429, excess.reason, { 'retry-after': String(excess.seconds) });
  }
}
