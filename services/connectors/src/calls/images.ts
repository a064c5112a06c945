import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import type { ConnectorCall } from '#contracts';
import { Blobs, type Context } from '#eventing';
import { ownerOf } from './attempts.js';

/** Gives the blobs' names. An image that cannot be stored is lost, and does not cost the call its answer. */
export function keepImages(call: ConnectorCall, images: Buffer[], { get }: Context): Promise<string[]> {
  return Promise.all(
    images.map(async (bytes) => {
      const name = `${ownerOf(call)}/call-image-${randomUUID()}`;
      await get(Blobs)
        .put(name, Readable.from([bytes]))
        .catch(() => undefined);
      return name;
    }),
  );
}
