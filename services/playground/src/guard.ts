import type { IncomingHttpHeaders } from 'node:http';
import type { RequestHandler } from 'express';
import { HttpError } from './http-error.js';

// Any port, so that a forwarded one works. It is the name that stops DNS rebinding.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

// As on GitHub, any page may post a manifest. That only shows a form, which no other site can submit.
const MANIFEST_FORM = /^\/github(\/organizations\/[\w-]+)?\/settings\/apps\/new$/;

/** Whoever reaches the playground can act as any of its people, so other web sites must not reach it. */
export function whyForeign({ host = '', origin }: IncomingHttpHeaders): string | undefined {
  if (!LOOPBACK_HOST.test(host)) return 'The playground answers only as localhost or 127.0.0.1.';
  if (origin !== undefined && origin !== `http://${host}`) return 'The playground refuses requests from other sites.';
  return undefined;
}

export const refuseForeign: RequestHandler = (request, _response, next) => {
  const { method, path, headers } = request;
  const reason = whyForeign(method === 'POST' && MANIFEST_FORM.test(path) ? { host: headers.host } : headers);
  next(reason && new HttpError(403, reason));
};

/** A form on another site can post anything but JSON. */
export const requireJsonPosts: RequestHandler = (request, _response, next) => {
  const isJson = /^application\/json\s*(;|$)/i.test(request.get('content-type') ?? '');
  if (request.method === 'POST' && !isJson) throw new HttpError(415, 'Send JSON, with Content-Type: application/json.');
  next();
};
