import type { Request, Response } from 'express';

/** What an agent made is served in one of these ways, none of which can run as this site. */
export type PageFile = { body: Buffer | string } & (
  { as: 'image'; type: string } | { as: 'download'; name: string } | { as: 'frame' }
);

/** An origin of its own, no scripts and no forms, and nothing fetched. A script could leak through WebRTC. */
const FRAME_POLICY = [
  'sandbox',
  "default-src 'none'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  'font-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'self'",
].join('; ');

export function sendFile(file: PageFile, request: Request, response: Response): void {
  const body = Buffer.from(file.body);
  if (file.as === 'image') return void response.type(file.type).send(body);
  // In a tab of its own, an agent's page could pass for Adjutant's. Browsers say which it is only over https or loopback.
  if (file.as === 'frame' && (request.get('sec-fetch-dest') ?? 'iframe') === 'iframe') {
    response.set({
      'content-security-policy': FRAME_POLICY,
      'x-frame-options': 'SAMEORIGIN',
      'x-dns-prefetch-control': 'off',
    });
    return void response.type('html').send(body);
  }
  const name = file.as === 'download' ? file.name.replace(/[\p{C}/\\]/gu, '_') : 'page.html';
  response.attachment(name).type('application/octet-stream').send(body);
}
