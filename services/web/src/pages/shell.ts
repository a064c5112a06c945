import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import express, { Router } from 'express';
import { packageRoot } from '#platform';

const IMPORT_MAP = JSON.stringify({
  imports: {
    preact: '/static/vendor/preact.js',
    'preact/hooks': '/static/vendor/hooks.js',
    '@novnc/novnc': '/static/vendor/novnc/core/rfb.js',
  },
});

/** The same for everyone: all that a page shows reaches it as data. */
export const shell = (name: string): string => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
    <meta name="color-scheme" content="light dark" />
    <title>Adjutant</title>
    <link rel="icon" href="/static/icon.svg" />
    <link rel="stylesheet" href="/static/shell.css" />
    <link rel="stylesheet" href="/static/${name}.css" />
    <script type="importmap">${IMPORT_MAP}</script>
    <script type="module" src="/static/browser/${name}/main.js"></script>
  </head>
  <body>
    <noscript>This page needs JavaScript.</noscript>
    <div id="root"></div>
  </body>
</html>
`;

export const pageHeaders = (publicUrl: string): Record<string, string> => ({
  'content-security-policy': [
    "default-src 'none'",
    // An import map has to be inline, so it is allowed by its hash.
    `script-src 'self' 'sha256-${createHash('sha256').update(IMPORT_MAP).digest('base64')}'`,
    "style-src 'self'",
    // noVNC draws JPEG rectangles and the cursor through data URLs.
    "img-src 'self' data:",
    // Older Safari does not count a socket as 'self'. A policy cannot name an IPv6 address.
    `connect-src 'self' ${publicUrl.includes('[') ? '' : publicUrl.replace(/^http/, 'ws')}`,
    // Also keeps a link in an artifact's frame from leading anywhere else.
    "frame-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
});

export function staticFiles(): Router {
  const { resolve } = createRequire(import.meta.url);
  const folder = (path: string): express.Handler =>
    express.static(path, {
      index: false,
      redirect: false,
      setHeaders: (sent) => sent.set('cache-control', 'no-cache'),
    });
  const file =
    (path: string): express.Handler =>
    (_request, response) =>
      response.set('cache-control', 'no-cache').sendFile(path, { dotfiles: 'allow' });
  return Router()
    .get('/vendor/preact.js', file(resolve('preact')))
    .get('/vendor/hooks.js', file(resolve('preact/hooks')))
    .use('/vendor/novnc', folder(dirname(dirname(resolve('@novnc/novnc')))))
    .use('/browser', folder(join(packageRoot(), 'dist/services/web/src/browser')))
    .use(folder(join(packageRoot(), 'services/web/public')));
}
