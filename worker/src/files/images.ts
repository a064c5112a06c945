export interface Image {
  mimeType: string;
  bytes: Buffer;
}

const SIGNATURES: [mimeType: string, hex: RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
];

/** By its bytes, not its name: a model refuses the whole request for one image that is not what it claims. */
export function imageIn(bytes: Buffer): Image | undefined {
  const start = bytes.subarray(0, 12).toString('hex');
  const [mimeType] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  return mimeType ? { mimeType, bytes } : undefined;
}
