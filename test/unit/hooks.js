// Lets Node import the TypeScript source as it is.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformFile } from '@swc/core';
import { swcOptions } from '../../jest.config.js';

const ROOT = new URL('../../', import.meta.url);

const isSource = (url = '') => /\.ts(\?|$)/.test(url);

function sourceFor(specifier, parentURL) {
  if (specifier === '@jest/globals') return new URL('globals.js', import.meta.url);
  if (specifier.startsWith('#')) return new URL(`libs/${specifier.slice(1)}/src/index.ts`, ROOT);
  return specifier.startsWith('.') && new URL(specifier.replace(/\.js$/, '.ts'), parentURL);
}

export function resolve(specifier, context, next) {
  const source = isSource(context.parentURL) && sourceFor(specifier, context.parentURL);
  return source && existsSync(source) ? { url: source.href, shortCircuit: true } : next(specifier, context);
}

export async function load(url, context, next) {
  if (!isSource(url)) return next(url, context);
  const { code } = await transformFile(fileURLToPath(url), { ...swcOptions, sourceMaps: 'inline' });
  return { format: 'module', source: code, shortCircuit: true };
}
