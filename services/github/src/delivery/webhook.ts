import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { LARGE_WEBHOOKS, ReceiveWebhook, Refusal } from '#contracts';
import { Blobs, handler } from '#eventing';
import { isDiskLow, LOW_DISK, Rates, Settings } from '#platform';
import { GitHubApi } from '../api/github-api.js';
import { isKnownEvent } from './read-delivery.js';
import { storeDelivery } from './store-news.js';

const Sent = z.object({ sender: z.object({ id: z.number() }) });

/** Does not wait for GitHub or for any work, because GitHub waits ten seconds and never tries again. */
export const receiveWebhook = handler(ReceiveWebhook, async ({ data }, context) => {
  const body = data.blob ? await readBlob(context.get(Blobs), data.blob) : data.body;
  await context.get(GitHubApi).checkSignature(body, data.signature);
  if (!isKnownEvent(data.event)) return {};
  const payload = jsonIn(body);
  // GitHub lists a refused delivery as failed, so catching up fetches it later.
  if (isDiskLow(context.get(Settings))) throw new Refusal('low-disk', LOW_DISK);
  const excess = context.get(Rates).excess('webhooks', String(Sent.safeParse(payload).data?.sender.id));
  if (excess) throw new Refusal('too-fast', excess.reason);
  await storeDelivery({ event: data.event, id: data.delivery, payload }, context);
  return {};
});

async function readBlob(blobs: Blobs, id: string): Promise<string> {
  const blob = await blobs.get(`${LARGE_WEBHOOKS}/${id}`);
  if (!blob) throw new Error("The webhook's body is gone.");
  return text(blob);
}

function jsonIn(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new Refusal('invalid', "The webhook's body is not JSON.");
  }
}
