import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import express, { type RequestHandler } from 'express';
import { LARGE_WEBHOOKS, ReceiveWebhook, Refusal } from '#contracts';
import { Blobs, type Context } from '#eventing';
import { isDiskLow, isSignedWith, LOW_DISK, Settings } from '#platform';
import { refuse } from './signed-request.js';

/** GitHub sends nothing larger. */
const MAX_BYTES = 25 * 2 ** 20;
/** NATS takes one mebibyte a message, and the headers go with the body. */
const MESSAGE_BYTES = 950_000;

type Envelope = Omit<ReceiveWebhook['data'], 'body'>;

const fitsInMessage = (body: Buffer): boolean =>
  body.length <= MESSAGE_BYTES && Buffer.byteLength(JSON.stringify(body.toString())) <= MESSAGE_BYTES;

/** GitHub never retries by itself, so only a stored delivery is answered as a success. */
export function webhooks(context: Context): RequestHandler[] {
  const forward: RequestHandler = async (request, response) => {
    const envelope = {
      event: request.get('x-github-event') ?? '',
      signature: request.get('x-hub-signature-256') ?? '',
      delivery: request.get('x-github-delivery') || undefined,
    };
    const body = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
    try {
      if (fitsInMessage(body)) await context.send(new ReceiveWebhook({ ...envelope, body: body.toString() }));
      else await forwardAsBlob(envelope, body, context);
      response.status(204).end();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refuse(error, response, context);
    }
  };
  return [express.raw({ type: () => true, limit: MAX_BYTES, inflate: false }), forward];
}

async function forwardAsBlob(envelope: Envelope, body: Buffer, { send, get }: Context): Promise<void> {
  // Checked here as well, so that a stranger cannot write to the disk.
  const secret = get(Settings).github?.webhookSecret;
  if (!secret || !isSignedWith(secret, body, envelope.signature)) {
    throw new Refusal('bad-signature', "The webhook's signature does not match its body.");
  }
  if (isDiskLow(get(Settings))) throw new Refusal('low-disk', LOW_DISK);
  const blob = randomUUID();
  const name = `${LARGE_WEBHOOKS}/${blob}`;
  await get(Blobs).put(name, Readable.from(body, { objectMode: false }));
  try {
    await send(new ReceiveWebhook({ ...envelope, body: '', blob }));
  } finally {
    await get(Blobs).delete(name);
  }
}
