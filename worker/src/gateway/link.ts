import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocket } from 'ws';
import {
  PROTOCOL,
  ROUTES,
  ToWorker,
  type Delta,
  type FromWorker,
  type Report,
  type ScreenshotOrder,
  type ScreenshotPiece,
  type Start,
  type Steer,
  type Step,
} from '#worker-protocol';
import { reasonOf, warn } from '../text.js';

const RECONNECT_MS = 200;

export interface Orders {
  known(): { turns: string[]; commands: string[] };
  start(start: Start): void;
  steer(steer: Steer): void;
  stop(turnId: string): void;
  kill(commandId: string): void;
  showScreen(viewerId: string): void;
  screenshot(order: ScreenshotOrder): void;
}

/** The worker's line to the gateway. Reports wait here until they are acknowledged, however often the line drops. */
export class Link {
  private readonly workerRun = randomUUID();
  private readonly unacknowledged = new Map<number, { report: Report; settle(): void }>();
  private nextNumber = 0;
  private socket?: WebSocket;

  constructor(
    private readonly socketPath: string,
    private readonly credentialFile: string,
  ) {}

  get isUp(): boolean {
    return this.socket !== undefined;
  }

  /** Settles once the gateway has stored the report, or refused it. */
  report(report: Report): Promise<void> {
    const number = this.nextNumber++;
    this.send({ ...report, number });
    return new Promise((settle) => this.unacknowledged.set(number, { report, settle }));
  }

  stream(message: Delta | Step | ScreenshotPiece): void {
    this.send(message);
  }

  keepOpen(orders: Orders): void {
    void (async () => {
      for (let lastProblem = ''; ; await delay(RECONNECT_MS)) {
        const problem = await this.converse(orders).then(() => '', reasonOf);
        if (problem && problem !== lastProblem) warn(`No line to the gateway: ${problem}`);
        lastProblem = problem;
      }
    })();
  }

  /** A socket to the gateway, in the computer's name. It is still connecting. */
  async dial(route: string): Promise<WebSocket> {
    const credential = (await readFile(this.credentialFile, 'utf8')).trim();
    return new WebSocket(`ws://gateway${route}`, {
      createConnection: () => connect(this.socketPath),
      headers: { authorization: `Bearer ${credential}` },
    });
  }

  private async converse(orders: Orders): Promise<void> {
    const socket = await this.dial(ROUTES.worker);
    socket.on('open', () => {
      this.socket = socket;
      this.send({
        type: 'hello',
        protocol: PROTOCOL,
        workerRun: this.workerRun,
        showsScreens: true,
        masksSecrets: true,
        runsClis: true,
        offersHomes: true,
        ...orders.known(),
      });
      for (const [number, { report }] of this.unacknowledged) this.send({ ...report, number });
    });
    socket.on('message', (data: Buffer) => {
      try {
        this.receive(ToWorker.parse(JSON.parse(data.toString())), orders);
      } catch (error) {
        warn(`A message from the gateway was not understood: ${reasonOf(error)}`);
      }
    });
    try {
      await new Promise((resolve, reject) => socket.on('close', resolve).on('error', reject));
    } finally {
      this.socket = undefined;
      socket.terminate();
    }
  }

  private receive(message: ToWorker, orders: Orders): void {
    if (message.type === 'start') return orders.start(message);
    if (message.type === 'stop') return orders.stop(message.turnId);
    if (message.type === 'steer') return orders.steer(message);
    if (message.type === 'kill') return orders.kill(message.commandId);
    if (message.type === 'screenshot') return orders.screenshot(message);
    if (message.type === 'show-screen') return orders.showScreen(message.viewerId);
    if (message.type === 'refused') warn(`The gateway refused a message: ${message.reason}`);
    if (message.number === undefined) return;
    this.unacknowledged.get(message.number)?.settle();
    this.unacknowledged.delete(message.number);
  }

  private send(message: FromWorker): void {
    this.socket?.send(JSON.stringify(message));
  }
}
