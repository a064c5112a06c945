import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express, { Router } from 'express';

const PUBLIC = 'services/playground/public';

/** This file runs from `dist` and, under jest, from the source, which lie at different depths. */
function packageRoot(dir = dirname(fileURLToPath(import.meta.url))): string {
  if (existsSync(join(dir, PUBLIC))) return dir;
  if (dir === dirname(dir)) throw new Error(`${PUBLIC} is missing from this installation`);
  return packageRoot(dirname(dir));
}

function libraries(): Record<string, string> {
  const { resolve } = createRequire(import.meta.url);
  return {
    '/vendor/preact.js': resolve('preact'),
    '/vendor/hooks.js': resolve('preact/hooks'),
    '/vendor/markdown-it.js': join(resolve('markdown-it/package.json'), '../dist/browser/markdown-it.esm.min.mjs'),
  };
}

function securityPolicy(html: string): string {
  // An import map has to be inline, so it is allowed by its hash.
  const importMap = /<script type="importmap">(.*?)<\/script>/s.exec(html)?.[1] ?? '';
  return [
    "default-src 'none'",
    `script-src 'self' 'sha256-${createHash('sha256').update(importMap).digest('base64')}'`,
    "style-src 'self'",
    "img-src 'self' https:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
}

export function pageRouter(): Router {
  const root = packageRoot();
  const html = readFileSync(join(root, PUBLIC, 'index.html'), 'utf8');
  const headers = { 'content-security-policy': securityPolicy(html), 'referrer-policy': 'same-origin' };
  const router = Router()
    .get('/', (_request, response) => void response.set(headers).send(html))
    .use('/assets', express.static(join(root, PUBLIC, 'assets')))
    .use('/page', express.static(join(root, 'dist/services/playground/src/page')));
  for (const [path, file] of Object.entries(libraries())) {
    router.get(path, (_request, response) => response.sendFile(file, { dotfiles: 'allow' }));
  }
  return router;
}
