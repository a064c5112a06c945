import { setTimeout as delay } from 'node:timers/promises';
import { ErrorCode, NatsError, type Msg, type NatsConnection } from 'nats';

/** An election takes up to ten seconds. This allows for several, and ends before a caller on the bus gives up. */
const PATIENCE_MS = 45_000;
const LONGEST_PAUSE_MS = 500;

const UNANSWERED: string[] = [ErrorCode.Timeout, ErrorCode.NoResponders, ErrorCode.Disconnect];
// No leader of the cluster, not the leader, the stream is offline, the consumer is, and a rival write is undecided.
const UNSETTLED = /"err_code":(10008|10009|10118|10119|10164)\b/;
const LONGEST_ERROR_BYTES = 1000;

const isUnsettled = (reply: Msg): boolean => reply.data.length < LONGEST_ERROR_BYTES && UNSETTLED.test(reply.string());

/**
 * The same link, for JetStream's clients on a cluster: a request is sent again until there is a leader to answer it.
 * The first may have been carried out, so each write must be harmless to repeat, or name the sequence it follows.
 */
export function throughElections(nats: NatsConnection): NatsConnection {
  const request: NatsConnection['request'] = async (...parts) => {
    const deadline = performance.now() + PATIENCE_MS;
    const mayGoOn = (): boolean => performance.now() < deadline && !nats.isClosed();
    for (let pauseMs = 10; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        const reply = await nats.request(...parts);
        if (!isUnsettled(reply) || !mayGoOn()) return reply;
      } catch (error) {
        if (!(error instanceof NatsError && UNANSWERED.includes(error.code) && mayGoOn())) throw error;
      }
      await delay(pauseMs);
    }
  };
  return Object.create(nats, { request: { value: request } }) as NatsConnection;
}
