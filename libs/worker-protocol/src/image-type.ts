const SIGNATURES: [mimeType: string, hex: RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
];

/** What a file's first bytes say that it is, if that is a picture which models and browsers both take. */
export function imageTypeOf(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, 12).toString('hex');
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}
