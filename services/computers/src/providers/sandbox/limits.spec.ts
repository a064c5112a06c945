import { expect, test } from '@jest/globals';
import { limitFlags } from './limits.js';

test("no limit is above the host's hard one", () => {
  const host = [
    'Max processes             unlimited            unlimited            processes',
    'Max open files            1024                 4096                 files',
  ].join('\n');
  expect(limitFlags(host)).toEqual(expect.arrayContaining(['--nproc=4096', '--nofile=4096']));
});
