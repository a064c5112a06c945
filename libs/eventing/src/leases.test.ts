import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { z } from 'zod';
import { startServers } from '../../../test/support/servers.js';
import { runServices } from '../../../test/support/services.js';
import { until } from '../../../test/support/until.js';
import { Buckets, Leases } from './index.js';

let servers, app;
beforeAll(async () => {
  servers = await startServers();
  app = await runServices(servers, {});
});
afterAll(async () => {
  await app?.close();
  await servers?.stop();
});

test('work ends when its own lease goes to another, and begins again if that one is gone', async () => {
  const runs = { first: [], second: [] };
  for (const [name, signals] of Object.entries(runs)) {
    app.get(Leases).keep(name, (signal) => (signals.push(signal), once(signal, 'abort')));
  }
  await until('both to run', () => runs.first.length && runs.second.length);
  const ended = () => Object.values(runs).map((signals) => signals.map(({ aborted }) => aborted));

  async function giveAway(name) {
    await app.get(Buckets).open('leases', z.string()).put(name, 'nobody');
    await until(`${name} to run again`, () => runs[name].length === 2);
  }
  await giveAway('first');
  expect(ended()).toEqual([[true, false], [false]]);
  await giveAway('second');
  expect(ended()).toEqual([
    [true, false],
    [true, false],
  ]);
});
