import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import { z } from 'zod';
import { AddMember } from '#contracts';
import {
  Blobs,
  Buckets,
  EventingAdmin,
  EventStore,
  handlersFor,
  reactor,
  readModel,
  type RunningServices,
} from '#eventing';
import { startCluster, type Cluster } from '../support/nats-cluster.js';
import { runServices } from '../support/services.js';
import { until } from '../support/until.js';

// It has no rule against a repeat, so only the store can catch one.
const roster = {
  name: 'workspace',
  decide: (_state, { data: { personId } }) => [{ type: 'workspace.member-added', data: { personId } }],
  evolve: (state = [], { data }) => [...state, data.personId],
};
const add = (streamId: string, personId: string) => new AddMember(streamId, { personId, by: 'ada' });
const THREE = { ADJUTANT_NATS_REPLICAS: '3' };

let cluster: Cluster;
const running: RunningServices[] = [];
beforeEach(async () => void (cluster = await startCluster()));
afterEach(async () => {
  await Promise.all(running.splice(0).map((app) => app.close()));
  await cluster?.stop();
});

const heard = new Set<string>();
const listen = reactor('listen', { 'workspace.member-added': ({ data }) => void heard.add(data.personId) });
// Each gets a consumer on one server, chosen at random. With this many, the one that dies almost surely has some.
const models = Array.from({ length: 8 }, (_, index) =>
  readModel({ name: `model${index}`, tables: [], migrations: [], projections: [] }),
);
@Module({ providers: [...handlersFor(roster, [AddMember]), listen, ...models] })
class RosterModule {}

async function boot(env = {}, services: Parameters<typeof runServices>[1] = { roster: RosterModule }) {
  const app = await runServices(cluster, services, env);
  running.push(app);
  return app;
}

/** A way to the cluster on which the answer to a chosen write is lost. */
async function startLossyWay() {
  const { port, username, password } = new URL(cluster.natsUrl.split(',')[0]);
  let [subject, isWritten] = ['', false];
  const server = createServer((client) => {
    const upstream = connect(Number(port), '127.0.0.1');
    client.on('data', (data) => (isWritten ||= Boolean(subject) && data.includes(`PUB ${subject}`))).pipe(upstream);
    upstream.on('data', (data) => {
      if (isWritten && data.includes('"seq":')) [subject, isWritten] = ['', false];
      else client.write(data);
    });
    client.on('error', () => upstream.destroy());
    upstream.on('error', () => client.destroy());
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `nats://${username}:${password}@127.0.0.1:${(server.address() as AddressInfo).port}`,
    async losingAnswerTo<T>(prefix: string, write: () => Promise<T>) {
      subject = prefix;
      const result = await write();
      expect(subject).toBe('');
      return result;
    },
  };
}

test('more replicas than servers are refused, with the setting to change', async () => {
  await expect(boot({ ADJUTANT_NATS_REPLICAS: '5' })).rejects.toThrow(/cannot keep 5 replicas.*ADJUTANT_NATS_REPLICAS/);
});

test('the setting raises the streams, buckets, blobs and consumers that exist, and nothing lowers them', async () => {
  const first = await boot();
  await first.send(add('old', 'ada'));
  await first.get(Blobs).put('old/file', Readable.from(['kept']));
  expect(await first.get(EventingAdmin).replication()).toMatchObject({ replicas: 1 });
  await running.pop()!.close();

  const raised = await boot(THREE);
  await until('every replica', async () => !(await raised.get(EventingAdmin).replication())!.short.length);
  for (const name of cluster.names) {
    await until(`${name} to keep everything`, async () => {
      const streams = await cluster.streamsOn(name);
      const holds = (stream: string) => streams.some((one) => one.name === stream && one.state.messages);
      const consumers = streams.flatMap(({ consumer_detail = [] }) => consumer_detail);
      return ['events', 'KV_leases', 'OBJ_blobs'].every(holds) && consumers.some((one) => one.name === 'listen');
    });
  }
  const later = await boot({ ADJUTANT_NATS_REPLICAS: '1' });
  expect(await later.get(EventingAdmin).replication()).toMatchObject({ replicas: 3 });
});

test('a write whose answer is lost is stored once, and known to have worked', async () => {
  const way = await startLossyWay();
  const { get } = await boot({ ...THREE, NATS_URL: way.url }, {});

  const receipt = await way.losingAnswerTo('events.', () => get(EventStore).run(roster, add('lost', 'ben')));
  expect(receipt.events).toHaveLength(1);
  expect(await get(EventStore).load(roster, 'lost')).toEqual(['ben']);

  const claims = get(Buckets).open('claims', z.boolean());
  expect(await way.losingAnswerTo('$KV.claims.', () => claims.swap('link', 0, true))).toBe(true);
  expect(await claims.swap('link', 0, true)).toBe(false);

  const content = randomBytes(300_000);
  await way.losingAnswerTo('$O.blobs.C.', () => get(Blobs).put('lost/file', Readable.from([content])));
  expect((await buffer((await get(Blobs).get('lost/file'))!)).equals(content)).toBe(true);
});

test.each(['kill', 'freeze'] as const)('%s the leader under load: nothing fails, is lost or doubled', async (fault) => {
  const apps = [await boot(THREE), await boot(THREE)];
  await until('every replica', async () => !(await apps[0].get(EventingAdmin).replication())!.short.length);
  await until('the projections', async () => !(await apps[0].get(EventingAdmin).lag()), 120_000);
  const leader = await cluster.leaderOf('events');
  const names = Array.from({ length: 120 }, (_, index) => `${fault}-${index}`);
  const queue = [...names];
  const writer = async (app: RunningServices) => {
    for (let name; (name = queue.shift());) {
      if (queue.length === 80) await cluster[fault](leader);
      await app.send(add(fault, name));
    }
  };
  await Promise.all([...apps, ...apps].map(writer));

  expect((await apps[0].get(EventStore).load(roster, fault)).toSorted()).toEqual(names.toSorted());
  await until('the reactor to hear all', () => names.every((name) => heard.has(name)), 120_000);
  await until('the projections', async () => !(await apps[0].get(EventingAdmin).lag()), 120_000);
  const firstUsedNow = apps[1].get(Buckets).open(`after-${fault}`, z.number());
  await firstUsedNow.put('one', 1);
  expect(await firstUsedNow.values()).toEqual([1]);
});
