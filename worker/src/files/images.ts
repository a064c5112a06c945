import { imageTypeOf } from '#worker-protocol';

export interface Image {
  mimeType: string;
  bytes: Buffer;
}

/** By its bytes, not its name: a model refuses the whole request for one image that is not what it claims. */
export function imageIn(bytes: Buffer): Image | undefined {
  const mimeType = imageTypeOf(bytes);
  return mimeType ? { mimeType, bytes } : undefined;
}
