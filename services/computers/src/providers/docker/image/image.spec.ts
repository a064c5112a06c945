import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { contextFiles } from './context.js';
import { mirrored } from './mirror.js';

test.each([
  ['node:22', 'mirror.test/hub/library/node:22'],
  ['docker.io/acme/base', 'mirror.test/hub/acme/base'],
  ['registry.test/base', 'registry.test/base'],
  ['localhost:5000/base', 'localhost:5000/base'],
])('%s is pulled as %s', (image, name) => {
  expect([mirrored(image, 'mirror.test/hub'), mirrored(image)]).toEqual([name, image]);
});

test('an installed package gives only what its worker loads, wherever npm put it', () => {
  const modules = join(mkdtempSync(join(tmpdir(), 'context-')), 'node_modules');
  const needing = (names, optional = []) => {
    const versions = (list) => Object.fromEntries(list.map((name) => [name, '1']));
    return JSON.stringify({ dependencies: versions(names), optionalDependencies: versions(optional) });
  };
  const files = {
    'adjutant/package.json': needing(['@a/sdk', 'own', 'server']),
    'adjutant/dist/worker/main.js': `import a from '@a/sdk/client'; import 'own'; import 'node:fs';`,
    'adjutant/dist/worker/main.js.map': '',
    'adjutant/dist/libs/worker-protocol/index.js': '',
    'adjutant/dist/services/main.js': `import 'server';`,
    'adjutant/node_modules/own/package.json': needing([]),
    '@a/sdk/package.json': needing(['own'], ['this-platform', 'other-platform']),
    'own/package.json': needing(['@a/sdk']),
    'this-platform/package.json': needing([]),
    'server/package.json': needing([]),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(modules, path)), { recursive: true });
    writeFileSync(join(modules, path), text);
  }
  const sent = contextFiles(join(modules, 'adjutant')).filter(({ to }) => to.startsWith('product/'));
  rmSync(dirname(modules), { recursive: true });
  expect(Object.fromEntries(sent.map(({ from, to }) => [to.slice(8), from.slice(modules.length + 1)]))).toEqual({
    'package.json': 'adjutant/package.json',
    'dist/worker/main.js': 'adjutant/dist/worker/main.js',
    'dist/libs/worker-protocol/index.js': 'adjutant/dist/libs/worker-protocol/index.js',
    'node_modules/own/package.json': 'adjutant/node_modules/own/package.json',
    'node_modules/@a/sdk/package.json': '@a/sdk/package.json',
    'node_modules/@a/sdk/node_modules/own/package.json': 'own/package.json',
    'node_modules/@a/sdk/node_modules/this-platform/package.json': 'this-platform/package.json',
  });
});
