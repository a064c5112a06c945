import { ConsumerEvents, type ConsumerInfo, type ConsumerMessages, type JsMsg } from 'nats';
import type { Connection } from './connection.js';
import { onAbort } from './signals.js';

/** A server that dies takes its waiting pulls with it, and a projection's whole consumer, and only silence shows it. */
const HEARTBEATS = { idle_heartbeat: 2000 };

async function stopOnSilence(messages: ConsumerMessages, reader: { isBusy: boolean }): Promise<void> {
  for await (const { type } of await messages.status()) {
    // A reader with a backlog has no pull waiting, and so hears nothing.
    if (type === ConsumerEvents.HeartbeatsMissed && !reader.isBusy) messages.stop();
  }
}

/** A consumer's messages until the signal aborts. Throws if a delivery went missing, so that order is never broken. */
export async function* consume(connection: Connection, info: ConsumerInfo, signal: AbortSignal): AsyncIterable<JsMsg> {
  const consumer = connection.jetstream.consumers.getPullConsumerFor(info);
  const messages = await consumer.consume({
    max_messages: 1000,
    abort_on_missing_resource: true,
    ...(connection.isClustered && HEARTBEATS),
  });
  const reader = { isBusy: false };
  if (connection.isClustered) void stopOnSilence(messages, reader);
  const release = onAbort(signal, () => messages.stop());
  let delivered = info.delivered.consumer_seq;
  try {
    for await (const message of messages) {
      if (signal.aborted) return;
      if (message.info.deliverySequence !== ++delivered) throw new Error(`${info.name} missed a delivery`);
      reader.isBusy = true;
      yield message;
      reader.isBusy = false;
    }
  } finally {
    release();
    messages.stop();
  }
}
