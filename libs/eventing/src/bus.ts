import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { ErrorCode, NatsError, type Msg } from 'nats';
import { z } from 'zod';
import { parseOrRefuse, Postponed, Refusal, type Message, type MessageClass, type StreamCommand } from '#contracts';
import { logger, messageOf } from '#platform';
import { Cause, causedBy, currentCause } from './cause.js';
import { Connection, encode, Unavailable } from './connection.js';
import { Copies } from './copies.js';
import { commandIdOf } from './event-store.js';
import { nobodyListens } from './live.js';
import { isOutage } from './outage.js';
import { onAbort, pause, sharedController, within } from './signals.js';

const log = logger('bus');

const DEADLINE_MS = 60_000;
const RETRY_MS = 100;
// NATS says nothing when an owner dies with a call in hand, so silence this long sends the call again.
const ASK_AGAIN_MS = 3000;

const Call = z.object({
  /** The same each time one call is sent. */
  nonce: z.string().regex(/^[\w-]+$/),
  streamId: z.string().optional(),
  id: z.string().optional(),
  data: z.unknown(),
  cause: Cause.optional(),
});
const Answer = z.object({
  result: z.unknown().optional(),
  refusal: z.object({ code: z.string(), message: z.string() }).optional(),
  failure: z.string().optional(),
  postponedUntil: z.number().optional(),
  /** Every handler is safe to repeat, so the caller asks again. */
  outage: z.string().optional(),
});
type Call = z.infer<typeof Call>;
type Answer = z.infer<typeof Answer>;

/** Where a call is sent again, so that it joins its run and does not begin another in a second copy. */
const subjectOfRun = (nonce: string): string => `call.running.${nonce}`;

/** Every copy that serves a type answers here, with a subject that only it hears. */
const subjectOfOwners = (type: string): string => `owners.${type}`;

const isStreamCommand = (message: Message): message is StreamCommand => 'streamId' in message;

/** Carries commands and queries to the service that owns them, over NATS even within one process. */
@Injectable()
export class Bus {
  private readonly self = randomUUID();
  private readonly closing = sharedController();

  constructor(
    private readonly connection: Connection,
    private readonly copies: Copies,
  ) {}

  /** Waits for an owner, or its database, that is starting or restarting. A rule's no arrives as a `Refusal`. */
  readonly send = async <R>(message: Message<R>): Promise<R> => {
    const target = isStreamCommand(message) ? { streamId: message.streamId, id: commandIdOf(message) } : {};
    const nonce = randomUUID();
    const call = encode({ nonce, ...target, data: message.data, cause: currentCause() });
    const deadline = Date.now() + DEADLINE_MS;
    let answer: Answer | undefined;
    let subject = `call.${message.type}`;
    do {
      answer = await this.attempt(subject, message.type, call);
      if (answer?.refusal) throw new Refusal(answer.refusal.code, answer.refusal.message);
      if (answer?.postponedUntil) throw new Postponed(answer.failure ?? '', new Date(answer.postponedUntil));
      if (answer?.failure !== undefined) throw new Error(`${message.type} failed: ${answer.failure}`);
      if (answer && answer.outage === undefined) return message.result.parse(answer.result);
      await pause(RETRY_MS, this.closing.signal);
      subject = (answer ? undefined : await this.liveSubject(message.type, nonce)) ?? `call.${message.type}`;
    } while (Date.now() < deadline && !this.closing.signal.aborted);
    throw new Unavailable(`No service answered ${message.type}${answer?.outage ? `: ${answer.outage}` : ''}`);
  };

  serve(type: MessageClass, execute: (message: Message) => Promise<unknown>): void {
    const { nats } = this.connection;
    // A slow call is sent again while it runs, and joins that run.
    const running = new Map<string, Promise<unknown>>();
    const begin = (call: Call): Promise<unknown> => {
      const repeats = this.copies.areSeveral
        ? nats.subscribe(subjectOfRun(call.nonce), { callback: onRepeat })
        : undefined;
      return carryOut(type, call, execute).finally(() => {
        running.delete(call.nonce);
        repeats?.unsubscribe();
      });
    };
    const once = (call: Call): Promise<unknown> => {
      const run = running.get(call.nonce) ?? begin(call);
      running.set(call.nonce, run);
      return run;
    };
    const callback = (_error: unknown, request: Msg): void =>
      void answer(type, request, once)
        .then((reply) => this.respond(request, reply))
        .catch((error: unknown) => log.debug({ type: type.type }, messageOf(error)));
    const onRepeat = (error: unknown, request: Msg): void =>
      request.data.length ? callback(error, request) : this.respond(request, {});
    const own = `call.to.${this.self}.${type.type}`;
    nats.subscribe(`call.${type.type}`, { queue: 'services', callback });
    nats.subscribe(own, { queue: 'services', callback });
    nats.subscribe(subjectOfOwners(type.type), { callback: (_error, probe) => this.respond(probe, { result: own }) });
  }

  /** From now on a call that finds no owner fails at once. */
  stopWaiting(): void {
    this.closing.abort();
  }

  private respond(request: Msg, reply: Answer): void {
    const bytes = encode(reply);
    const fits = bytes.length <= (this.connection.nats.info?.max_payload ?? Infinity);
    request.respond(fits ? bytes : encode({ failure: `its answer of ${bytes.length} bytes is too large to send` }));
  }

  /** A server or a copy that is frozen seems to listen for minutes, so an unanswered call goes to one that answers. */
  private async liveSubject(type: string, nonce: string): Promise<string | undefined> {
    if (await this.probe(subjectOfRun(nonce))) return subjectOfRun(nonce);
    const owner = await this.probe(subjectOfOwners(type));
    return owner && z.string().parse(owner.result);
  }

  private async probe(subject: string): Promise<Answer | undefined> {
    return this.closing.signal.aborted ? undefined : this.attempt(subject, 'probe', new Uint8Array());
  }

  /** Gives nothing when the call may not have arrived. */
  private attempt(subject: string, type: string, call: Uint8Array): Promise<Answer | undefined> {
    return within([this.connection.dropped], async ({ signal }) => {
      if (signal.aborted) return undefined;
      const dropped = new Promise<undefined>((resolve) => onAbort(signal, () => resolve(undefined)));
      try {
        const reply = await Promise.race([
          this.connection.nats.request(subject, call, { timeout: ASK_AGAIN_MS }),
          dropped,
        ]);
        return reply && Answer.parse(reply.json());
      } catch (error) {
        const code = error instanceof NatsError ? (error.code as ErrorCode) : undefined;
        if (code === ErrorCode.MaxPayloadExceeded) throw new Refusal('too-long', `The ${type} request is too large.`);
        if (nobodyListens(error) || code === ErrorCode.Timeout) return undefined;
        throw error;
      }
    });
  }
}

async function carryOut(
  type: MessageClass,
  { streamId, id, data, cause }: Call,
  execute: (message: Message) => Promise<unknown>,
): Promise<unknown> {
  const parts = type.kind === 'command' ? [streamId, data, id] : [data];
  const run = (): Promise<unknown> => execute(new type(...(parts as never[])));
  return cause ? causedBy(cause, run) : run();
}

async function answer(type: MessageClass, request: Msg, run: (call: Call) => Promise<unknown>): Promise<Answer> {
  let call: Call | undefined;
  try {
    call = parseOrRefuse(Call, request.json(), type.type);
    return { result: await run(call) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: { code: error.code, message: error.message } };
    if (error instanceof Postponed) return { failure: error.message, postponedUntil: error.until.getTime() };
    if (isOutage(error)) return { outage: messageOf(error) };
    log.warn({ ...call?.cause, type: type.type, err: error }, 'A request failed');
    return { failure: messageOf(error) };
  }
}
