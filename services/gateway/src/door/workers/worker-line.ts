import type { WebSocket } from 'ws';
import { z } from 'zod';
import { Id, screenSubjects } from '#contracts';
import { isJob, ListRunningTurns, parseOrRefuse, Refusal, REPLY_DELTAS, type ReplyDelta } from '#contracts';
import { screenshotSubject, ScreenshotWish } from '#contracts';
import { Blobs, Live, type Context } from '#eventing';
import { logger, messageOf, Rates } from '#platform';
import { FromWorker, Numbered, PROTOCOL, type Delta, type Hello, type ToWorker } from '#worker-protocol';
import { Screenshots } from '../../desktop/screenshots.js';
import { takeHome } from '../../prepared/prepared-home.js';
import { publishActivity } from './activity.js';
import { BackgroundWatch } from './background-watch.js';
import { Delivery, type Line } from './delivery.js';
import { Reports } from './reports.js';
import { pokeSubject, probeSubject } from './signals.js';
import { publishStep } from './steps.js';
import { giveUpOn } from './watchdog.js';

const log = logger('gateway');

const MAX_WAITING = 200;
/** A worker that writes and never reads would otherwise fill this process's memory with answers. */
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

const otherVersion = (protocol: number): string =>
  `The agent's computer was running another version of Adjutant, too ${protocol < PROTOCOL ? 'old' : 'new'} for this turn, so it was stopped. ` +
  'Its files are kept. Ask again; if this repeats, an operator must run `adjutant computer build` and `adjutant computer update`.';

/** One worker's open socket. Its messages are handled strictly in order, so a turn's entries precede its end. */
export class WorkerLine implements Line {
  private readonly screenshots: Screenshots;
  private delivery?: Delivery;
  private background?: BackgroundWatch;
  private handled = Promise.resolve();
  private waiting = 0;
  private pong?: Promise<boolean>;

  constructor(
    readonly computerId: string,
    private readonly socket: WebSocket,
    private readonly context: Context,
  ) {
    this.screenshots = new Screenshots((order) => this.send(order), context.get(Blobs));
    socket.on('error', (error) => log.warn({ computerId }, `A worker's socket failed: ${error.message}`));
    socket.on('message', (data: Buffer) => {
      if (++this.waiting >= MAX_WAITING) socket.pause();
      this.handled = this.handled.then(async () => {
        if (this.isOpen()) await this.receive(data.toString());
        if (--this.waiting < MAX_WAITING) socket.resume();
      });
    });
  }

  isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  send(message: ToWorker): void {
    if (this.socket.bufferedAmount > MAX_UNSENT_BYTES) this.startOver(new Error('It does not read what it is sent.'));
    if (this.isOpen()) this.socket.send(JSON.stringify(message));
  }

  private async receive(text: string): Promise<void> {
    let json: unknown;
    try {
      json = parseJson(text);
      await this.handle(parseOrRefuse(FromWorker, json, 'worker message'));
    } catch (error) {
      if (!(error instanceof Refusal)) return this.startOver(error);
      log.info({ computerId: this.computerId }, error.message);
      this.send({ type: 'refused', reason: error.message, number: Numbered.safeParse(json).data?.number });
    }
  }

  private async handle(message: FromWorker): Promise<void> {
    if (message.type === 'hello') return this.greet(message);
    if (!this.delivery || !this.background) throw new Refusal('no-hello', 'A worker must say hello first.');
    if (message.type === 'delta' || message.type === 'step') {
      // Refusing these loses nothing: the transcript has the same, in reports that are bounded by the turn.
      const excess = this.context.get(Rates).excess('liveText', this.computerId);
      if (excess) throw new Refusal('too-fast', excess.reason);
      publishActivity(message, this.delivery.runningTurn(message.turnId), this.context);
    }
    if (message.type === 'delta') return this.publish(message);
    if (message.type === 'step') return publishStep(message, this.delivery.runningTurn(message.turnId), this.context);
    if (message.type === 'screenshot-piece') return this.screenshots.receive(message);
    const reports = this.context.get(Reports);
    if (message.type === 'command-ended') await this.background.ended(message);
    else if (message.type === 'home')
      await takeHome(await reports.turnOf(this.computerId, message.turnId), message, this.context);
    else if (message.type !== 'command-started') await reports.store(this.computerId, message);
    else await this.background.started(await reports.turnOf(this.computerId, message.turnId), message);
    this.send({ type: 'ack', number: message.number });
  }

  private async greet(hello: Hello): Promise<void> {
    if (this.delivery) throw new Refusal('second-hello', 'This worker has already said hello.');
    if (hello.protocol !== PROTOCOL) return this.turnAway(hello);
    const delivery = (this.delivery = new Delivery(this, hello, this.context));
    const background = (this.background = new BackgroundWatch(this, hello, this.context));
    const reconcileAll = (): Promise<unknown> => Promise.all([delivery.reconcile(), background.killUnwanted()]);
    const reconcile = (): void => void reconcileAll().catch((error: unknown) => this.startOver(error));
    const live = this.context.get(Live);
    const stops = [
      live.listen(screenshotSubject(this.computerId), ScreenshotWish, (wish) => this.screenshots.take(wish)),
      live.listen(pokeSubject(this.computerId), z.unknown(), reconcile),
      live.listen(screenSubjects.ask(this.computerId), Id, (viewerId) => {
        if (!hello.showsScreens) return 'too-old';
        this.send({ type: 'show-screen', viewerId });
        return 'dialling';
      }),
      live.listen(probeSubject(this.computerId), z.array(z.string()), (running) => {
        if (!delivery.hasExactly(running)) reconcile();
        return this.ping();
      }),
    ];
    this.socket.once('close', () => stops.forEach((stop) => stop()));
    await reconcileAll();
    await background.loseThoseOfEarlierWorkers();
  }

  private async turnAway({ protocol }: Hello): Promise<never> {
    const { computerId, context } = this;
    const turns = (await context.send(new ListRunningTurns({ computerId }))).map(({ turn }) => turn);
    for (const order of giveUpOn(computerId, turns, otherVersion(protocol))) await context.send(order);
    throw new Refusal('other-protocol', `The gateway speaks protocol ${PROTOCOL}, not ${protocol}.`);
  }

  private publish({ turnId, offset, text }: Delta): void {
    const turn = this.delivery?.runningTurn(turnId);
    if (!turn || isJob(turn.agent)) return;
    this.context.get(Live).publish(REPLY_DELTAS, { turnId, offset, text } satisfies ReplyDelta);
  }

  /** Stays unsettled for as long as the worker is deaf. */
  private ping(): Promise<boolean> {
    this.pong ??= new Promise((resolve) => {
      this.socket.once('pong', () => {
        this.pong = undefined;
        resolve(true);
      });
      this.socket.ping();
    });
    return this.pong;
  }

  /** The worker dials again, says hello, and repeats whatever was not acknowledged. */
  private startOver(error: unknown): void {
    if (this.isOpen()) log.warn({ computerId: this.computerId }, `Dropping a worker's socket: ${messageOf(error)}`);
    this.socket.terminate();
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal('invalid', 'Invalid worker message. It is not JSON.');
  }
}
