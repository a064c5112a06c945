import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { connect } from 'nats';
import pg from 'pg';
import { Settings } from '#platform';
import { filesHolding } from '../../../../test/support/files-holding.js';
import { startServers, type Servers } from '../../../../test/support/servers.js';
import { requireOwnLog } from '../services/own-log.js';

let servers: Servers;
beforeAll(async () => void (servers = await startServers()));
afterAll(() => servers.stop());

test('NATS offers JetStream, and only to those who have the password', async () => {
  const { host, username: user, password: pass } = new URL(servers.natsUrl);
  const connection = await connect({ servers: host, user, pass });
  expect(connection.info).toMatchObject({ jetstream: true, host: '127.0.0.1' });
  await connection.close();
  await expect(connect({ servers: host })).rejects.toThrow(/authorization/i);
});

test('PostgreSQL listens on loopback only, and wants the password', async () => {
  const client = new pg.Client(servers.databaseUrl);
  await client.connect();
  expect((await client.query('show listen_addresses')).rows).toEqual([{ listen_addresses: '127.0.0.1' }]);
  await client.end();

  const guess = Object.assign(new URL(servers.databaseUrl), { password: 'guess' });
  await expect(new pg.Client(guess.href).connect()).rejects.toThrow(/password authentication failed/);
});

test("a log that has served the playground's Slack is refused for the real one, from any home", async () => {
  const settings = new Settings({ NATS_URL: servers.natsUrl });
  await requireOwnLog(settings, ['slack-app'], ['slack']);
  await requireOwnLog(settings, ['ledger'], []);
  await expect(requireOwnLog(settings, ['slack-app'], [])).rejects.toThrow('must not meet real Slack');
});

test('no file holds a password, and PostgreSQL does not run as root', async () => {
  const passwords = [servers.natsUrl, servers.databaseUrl].map((url) => new URL(url).password);
  expect(filesHolding(servers.home, passwords)).toEqual([]);
  const [pid] = (await readFile(join(servers.home, 'postgres/data/postmaster.pid'), 'utf8')).split('\n');
  expect(await readFile(`/proc/${pid}/status`, 'utf8')).toMatch(/^Uid:\s+[1-9]/m);
});
