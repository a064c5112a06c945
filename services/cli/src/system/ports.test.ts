import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { packageRoot } from '#platform';
import { freePort } from './ports.js';

test('a port that nothing listens on yet is not given to another process', async () => {
  const port = await freePort();
  const program = `
    const crypto = (await import('node:crypto')).default;
    const [picks, { randomInt }] = [[${port}], crypto];
    crypto.randomInt = (...range) => picks.pop() ?? randomInt(...range);
    (await import('node:module')).syncBuiltinESMExports();
    const { freePort } = await import('./dist/services/cli/src/system/ports.js');
    console.log(JSON.stringify({ given: await freePort(), picks }));`;
  const flags = ['--input-type=module', '-e', program];
  const { given, picks } = JSON.parse(
    (await promisify(execFile)(process.execPath, flags, { cwd: packageRoot() })).stdout,
  );
  expect(picks).toEqual([]);
  expect(given).not.toBe(port);
});
