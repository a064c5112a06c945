import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import { Column, Entity, In, PrimaryColumn } from 'typeorm';
import { startServers } from '../../../test/support/servers.js';
import { runServices } from '../../../test/support/services.js';
import { Connection, encode } from './connection.js';
import { EventingAdmin, projection, readModel, Texts } from './index.js';
import { LogFeed, PAGE_SIZE } from './log-feed.js';
import { RowBatch } from './row-batch.js';

const LOGGED = 2 * PAGE_SIZE + 50;
const FAR_OFF = new Date('+010000-01-01T04:00:00Z');

@Entity('roll')
class RollRow {
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') names!: string[];
  @Column('timestamptz') until!: Date;
}

class CreateRoll1700000000000 {
  up = (runner) => runner.query('CREATE TABLE roll (id text PRIMARY KEY, names jsonb NOT NULL, until timestamptz)');
  down = (runner) => runner.query('DROP TABLE roll');
}

const call = (rows, id, name) =>
  rows.change(RollRow, id, (row) => ({ id, names: [...(row?.names ?? []), name], until: FAR_OFF }));

class Rolls extends readModel({
  name: 'rolls',
  tables: [RollRow],
  migrations: [CreateRoll1700000000000],
  projections: [
    projection({
      // Every third waits for its source, so that later events overtake it.
      'workspace.member-added': ({ streamId, sequence, data: { personId } }, rows, { texts }) =>
        sequence % 3
          ? call(rows, streamId, personId)
          : texts.find(`names.${personId}`).then((name) => call(rows, streamId, name ?? personId)),
    }),
  ],
}) {}

@Module({ providers: [Rolls] })
class RollsModule {}

let servers, app;
const numbers = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

function append(version) {
  const events = [{ type: 'workspace.member-added', data: { personId: `p${version}` } }];
  const cause = { actor: 'ada', causationId: 'cause', correlationId: 'cause' };
  const commit = { ...cause, version, commandId: `add-${version}`, time: '2026-01-01T00:00:00.000Z', events };
  return app.get(Connection).nats.request('events.workspace.team', encode(commit), { timeout: 120_000 });
}

beforeAll(async () => {
  servers = await startServers();
  app = await runServices(servers, { rolls: RollsModule });
  await app.get(Texts).put('names', 'p3', 'With\0NUL');
  await Promise.all(numbers(1, LOGGED).map(append));
});
afterAll(async () => {
  await app?.close();
  await servers?.stop();
});

test('rows keep the order of the log, as it grows and in a rebuild, whatever they hold', async () => {
  const names = numbers(1, LOGGED).map((number) => (number === 3 ? 'With\uFFFDNUL' : `p${number}`));
  const rows = async () => (await app.get(Rolls).current()).find(RollRow);
  expect(await rows()).toEqual([{ id: 'team', names, until: FAR_OFF }]);
  await app.get(EventingAdmin).rebuild();
  expect(await rows()).toEqual([{ id: 'team', names, until: FAR_OFF }]);
});

test('a batch of more rows than one statement takes is written whole', async () => {
  const ids = numbers(1, 1001).map((number) => `many-${number}`);
  const batch = new RowBatch();
  for (const id of ids) call(batch, id, 'ada');
  const manager = await app.get(Rolls).current();
  await batch.write(manager);
  expect(await manager.countBy(RollRow, { id: In(ids) })).toBe(ids.length);
});

test('readers that are behind share the parsed pages, and each gets all that follows its own place', async () => {
  const feed = new LogFeed(app.get(Connection));
  const over = new AbortController();
  const readers = [0, 10].map((after) => feed.after(after, over.signal)[Symbol.asyncIterator]());
  const read = [[], []];
  for (let done = false; !done; done = read.every((entries) => entries.at(-1).sequence === LOGGED)) {
    for (const [place, reader] of readers.entries()) {
      if (read[place].at(-1)?.sequence !== LOGGED) read[place].push(...(await reader.next()).value);
    }
  }
  await Promise.all(readers.map((reader) => reader.return()));

  expect(read.map((entries) => entries.map(({ sequence }) => sequence))).toEqual([
    numbers(1, LOGGED),
    numbers(11, LOGGED),
  ]);
  expect(read[0][PAGE_SIZE].events).toBe(read[1][PAGE_SIZE - 10].events);
});
