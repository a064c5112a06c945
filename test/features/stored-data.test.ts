import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import { z } from 'zod';
import { AddMember } from '#contracts';
import { Blobs, Buckets, EventStore, reactor, Texts, withStoredData } from '#eventing';
import { startServers } from '../support/servers.js';
import { runServices } from '../support/services.js';
import { until } from '../support/until.js';

const roster = {
  name: 'workspace',
  snapshotShape: 1,
  decide: (_state, { data: { personId } }) => [{ type: 'workspace.member-added', data: { personId } }],
  evolve: (state = [], { data }) => [...state, data.personId],
};
const add = (n) => new AddMember('team', { personId: `p${n}`, by: 'ada' }, `add-${n}`);

const greeted = [];
@Module({
  providers: [
    reactor('greet', {
      'workspace.member-added': async ({ data: { personId } }, { get }) => {
        greeted.push(personId);
        await get(Buckets).open('greetings', z.boolean()).put(personId, true);
      },
    }),
  ],
})
class Greeter {}

const [from, to] = [await startServers(), await startServers()];
afterAll(() => Promise.all([from.stop(), to.stop()]));

test('a copy holds together, though a snapshot, texts and reactions come between any two of its streams', async () => {
  const app = await runServices(from, { greeter: Greeter });
  let count = 0;
  async function writeMore() {
    for (const end = count + 101; count < end; count++) {
      await app.get(Texts).put('team', `p${count}`, `Words of ${count}`);
      await app.get(EventStore).run(roster, add(count));
    }
  }
  const large = Buffer.alloc(5_000_000, 'held push');
  await app.get(Blobs).put('team/push', Readable.from([large]));
  await app.get(Texts).delete(await app.get(Texts).put('team', 'deleted', 'Forget this'));
  await writeMore();
  await until('the first greetings', () => greeted.length === count);

  const tally = { messages: 0, lost: 0 };
  await withStoredData(from, (source) =>
    withStoredData(to, async (target) => {
      for await (const { lines } of source.copyOut(tally)) {
        await target.copyIn(lines);
        await writeMore();
      }
      expect((await target.verify()).damage).toEqual([]);
    }),
  ).finally(() => app.close());
  expect(tally.messages).toBeLessThan(count);

  greeted.length = 0;
  const copy = await runServices(to, { greeter: Greeter });
  try {
    const members = Array.from({ length: tally.messages }, (_, n) => `p${n}`);
    await copy.get(EventStore).run(roster, add(0));
    expect(await copy.get(EventStore).load(roster, 'team')).toEqual(members);
    expect(await copy.get(Texts).read(`team.${members.at(-1)}`)).toBe(`Words of ${tally.messages - 1}`);
    expect(await copy.get(Texts).find('team.deleted')).toBeUndefined();
    expect((await buffer((await copy.get(Blobs).get('team/push'))!)).equals(large)).toBe(true);
    await until('the reactor to catch up', () => greeted.includes(members.at(-1)));
    const greetings = copy.get(Buckets).open('greetings', z.boolean());
    await until('every greeting', async () => (await greetings.keys('>')).length === members.length);
    expect(greeted).not.toContain('p0');
  } finally {
    await copy.close();
  }
});
