import type { ConsumerInfo, JsMsg } from 'nats';
import { EVENTS, type Connection } from './connection.js';
import { onAbort } from './signals.js';

/** A consumer's messages until the signal aborts. Throws if a delivery went missing, so that order is never broken. */
export async function* consume(connection: Connection, info: ConsumerInfo, signal: AbortSignal): AsyncIterable<JsMsg> {
  const consumer = await connection.jetstream.consumers.get(EVENTS, info.name);
  const messages = await consumer.consume({ max_messages: 1000, abort_on_missing_resource: true });
  const release = onAbort(signal, () => messages.stop());
  let delivered = info.delivered.consumer_seq;
  try {
    for await (const message of messages) {
      if (signal.aborted) return;
      if (message.info.deliverySequence !== ++delivered) throw new Error(`${info.name} missed a delivery`);
      yield message;
    }
  } finally {
    release();
    messages.stop();
  }
}
