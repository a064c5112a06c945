import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import { z } from 'zod';
import { AddMember, IsProjectRepo, Postponed, Refusal } from '#contracts';
import { aTurn } from '../../../test/support/examples.js';
import { startServers } from '../../../test/support/servers.js';
import { runServices } from '../../../test/support/services.js';
import { until } from '../../../test/support/until.js';
import { Connection, encode } from './connection.js';
import {
  Blobs,
  Buckets,
  causedBy,
  Copies,
  EventingAdmin,
  EventStore,
  handler,
  handlersFor,
  Locks,
  reactor,
  Texts,
  timer,
  Transcripts,
} from './index.js';

// It has no rule against a repeat, so only the store can catch one.
const roster = {
  name: 'workspace',
  snapshotShape: 1,
  decide(_state, { data: { personId } }) {
    if (personId === 'nobody') throw new Refusal('not-a-person', 'Nobody cannot join.');
    return [{ type: 'workspace.member-added', data: { personId } }];
  },
  evolve: (state = [], { data }) => [...state, data.personId],
};
const add = (streamId, personId, id?) => new AddMember(streamId, { personId, by: 'ada' }, id);

let servers;
let running = [];
beforeAll(async () => void (servers = await startServers()));
afterEach(async () => {
  await Promise.all(running.map((app) => app.close()));
  running = [];
});
afterAll(() => servers?.stop());

async function boot(providers = [], options = {}) {
  @Module({ providers: [...handlersFor(roster, [AddMember]), ...providers] })
  class RosterModule {}
  const app = await runServices(servers, { roster: RosterModule }, {}, options);
  running.push(app);
  return app;
}
async function shutDown(app) {
  running = running.filter((other) => other !== app);
  await app.close();
}
const membersOf = (app, id) => app.get(EventStore).load(roster, id);

describe('commands', () => {
  test('two processes racing on one aggregate lose nothing', async () => {
    const apps = [await boot(), await boot()];
    const names = Array.from({ length: 40 }, (_, index) => `p${index}`);
    await Promise.all(names.map((name, index) => apps[index % 2].get(EventStore).run(roster, add('race', name))));
    expect((await membersOf(apps[0], 'race')).toSorted()).toEqual(names.toSorted());
  });

  test('a repeat changes nothing and gets the first receipt, even from behind a snapshot', async () => {
    const first = await boot();
    const receipt = await first.send(add('long', 'p0', 'c0'));
    for (let n = 1; n < 230; n++) await first.send(add('long', `p${n}`, `c${n}`));
    await shutDown(first);

    const second = await boot();
    expect(await second.send(add('long', 'again', 'c0'))).toEqual(receipt);
    await second.send(add('long', 'again', 'c229'));
    expect(await membersOf(second, 'long')).toHaveLength(230);
  });

  test('loading starts from the snapshot', async () => {
    const app = await boot();
    for (let n = 0; n < 120; n++) await app.send(add('flat', `p${n}`));
    let evolved = 0;
    const counting = { ...roster, evolve: (state, event) => (evolved++, roster.evolve(state, event)) };
    expect(await (await boot()).get(EventStore).load(counting, 'flat')).toHaveLength(120);
    expect(evolved).toBe(20);
  });

  test('a command takes its id from its cause, and records it', async () => {
    const app = await boot();
    const send = () => causedBy({ causationId: 'click-1', actor: 'ada' }, () => app.send(add('caused', 'ben')));
    await send();
    await send();
    const stored = (await app.get(Connection).last('events', 'events.workspace.caused')).json();
    expect(stored).toMatchObject({ version: 1, actor: 'ada', causationId: 'click-1', correlationId: 'click-1' });
  });

  test('a refusal and a malformed request both come back with their reason, and the service goes on', async () => {
    const app = await boot();
    await expect(app.send(add('open', 'nobody'))).rejects.toMatchObject({ code: 'not-a-person' });
    const malformed = { ...add('open', 'ben'), data: { personId: 7 } };
    await expect(app.send(malformed)).rejects.toThrow(/Invalid workspace.add-member. personId/);
    await app.send(add('open', 'ben'));
    expect(await membersOf(app, 'open')).toEqual(['ben']);
  });

  test('a call waits for a service that has yet to start', async () => {
    const client = await runServices(servers, {});
    running.push(client);
    const sent = client.send(add('early', 'ben'));
    await boot();
    expect((await sent).events).toHaveLength(1);
  });

  test('a slow call runs once, and goes to another copy when its owner stops with it in hand', async () => {
    const client = await runServices(servers, {});
    running.push(client);
    let [runs, repeats] = [0, 0];
    const stuck = await boot([handler(IsProjectRepo, () => new Promise(() => runs++))]);
    // On the owner's own link, so that it has each repeat by the time it is counted.
    const { nats } = stuck.get(Connection);
    nats.subscribe('call.to.>', { callback: () => void repeats++ });
    await nats.flush();
    const asked = client.send(new IsProjectRepo({ repo: 'acme/shop' }));
    await until('the call to be sent again', () => repeats);
    await shutDown(stuck);
    await boot([handler(IsProjectRepo, async () => true)]);
    expect([await asked, runs]).toEqual([true, 1]);
  });

  test('with two copies, a slow call is sent again only to the one that has it', async () => {
    let runs = 0;
    let finish;
    const slow = handler(IsProjectRepo, () => (runs++, new Promise((resolve) => (finish = resolve))));
    const apps = [await boot([slow]), await boot([slow])];
    await until('the copies to meet', () => apps.every((app) => app.get(Copies).areSeveral));
    const subjects = [];
    const { nats } = apps[0].get(Connection);
    nats.subscribe('call.>', { callback: (_error, { subject }) => void subjects.push(subject) });
    const asked = apps[0].send(new IsProjectRepo({ repo: 'acme/shop' }));
    await until('the call to be sent again', () => runs && subjects.length > 2);
    // The copy that has the call may hear the repeat later than this listener.
    await apps[1].get(Connection).nats.flush();
    finish(true);
    expect([await asked, runs, subjects[2]]).toEqual([true, 1, expect.stringMatching(/^call\.running\./)]);
  });

  test('a call that went to a frozen copy goes next to one that answers', async () => {
    const client = await runServices(servers, {});
    running.push(client);
    const { nats } = client.get(Connection);
    const frozen = { queue: 'services', callback: () => undefined };
    await boot([handler(IsProjectRepo, async () => true)]);
    // So many that NATS all but always picks one of them.
    for (let copy = 0; copy < 1000; copy++) nats.subscribe(`call.${IsProjectRepo.type}`, frozen);
    expect(await client.send(new IsProjectRepo({ repo: 'acme/shop' }))).toBe(true);
  });

  test('two copies take turns at work of one name', async () => {
    const apps = [await boot(), await boot()];
    await until('the copies to meet', () => apps.every((app) => app.get(Copies).areSeveral));
    const count = apps[0].get(Buckets).open('count', z.number());
    const addOne = async () => count.put('n', ((await count.get('n')) ?? 0) + 1);
    await Promise.all([...apps, ...apps, ...apps].map((app) => app.get(Locks).inTurn('the count', addOne)));
    expect(await count.get('n')).toBe(6);
  });

  test('a gap in versions stops that aggregate, by name, and no other', async () => {
    const app = await boot();
    await app.send(add('damaged', 'ben'));
    const connection = app.get(Connection);
    const stored = (await connection.last('events', 'events.workspace.damaged')).json();
    await connection.jetstream.publish('events.workspace.damaged', encode({ ...stored, version: 3 }));
    await expect(app.send(add('damaged', 'gus'))).rejects.toThrow('events.workspace.damaged is damaged');
    expect((await app.send(add('whole', 'gus'))).events).toHaveLength(1);
  });
});

describe('reactors', () => {
  function recorder(before = async (_event) => {}) {
    const seen = [];
    const provider = reactor(`test-${randomUUID()}`, {
      'workspace.member-added': async (event) => {
        await before(event);
        seen.push(event.data.personId);
      },
    });
    return { seen, provider };
  }

  test('a new one starts at the end, and later catches up on what it missed', async () => {
    const writer = await boot();
    await writer.send(add('news', 'before'));
    const { seen, provider } = recorder();
    await shutDown(await boot([provider]));
    await writer.send(add('news', 'meanwhile'));
    await boot([provider]);
    await until('the missed event', () => seen.length);
    expect(seen).toEqual(['meanwhile']);
  });

  test('one aggregate keeps its order while others go past', async () => {
    let open;
    const gate = new Promise((resolve) => (open = resolve));
    const { seen, provider } = recorder(async ({ data }) => data.personId === 'slow' && gate);
    const app = await boot([provider]);
    for (const command of [add('one', 'slow'), add('one', 'behind'), add('two', 'past')]) await app.send(command);
    await until('the other aggregate', () => seen.length);
    open();
    await until('all three', () => seen.length === 3);
    expect(seen).toEqual(['past', 'slow', 'behind']);
  });

  test('after a takeover, what was unfinished comes before what is new', async () => {
    let failures = 0;
    let broken = true;
    const { seen, provider } = recorder(async ({ data }) => {
      if (broken && data.personId === 'unfinished') throw new Error(`Failure ${++failures}`);
    });
    const first = await boot([provider]);
    await first.send(add('order', 'unfinished'));
    await until('an attempt', () => failures);
    await shutDown(first);
    broken = false;
    await (await boot()).send(add('order', 'new'));
    await boot([provider]);
    await until('both', () => seen.length >= 2);
    expect(seen).toEqual(['unfinished', 'new']);
  });

  test('one that keeps failing parks the event and those behind it, until it works again', async () => {
    let broken = true;
    const { seen, provider } = recorder(async ({ data }) => {
      if (broken && data.personId === 'bad') throw new Error('Out of order');
    });
    const app = await boot([provider], { patience: { retriesMs: [1, 1], unparkEveryMs: 20 } });
    for (const command of [add('stuck', 'bad'), add('stuck', 'behind'), add('free', 'fine')]) await app.send(command);
    const admin = app.get(EventingAdmin);
    await until('both to park', async () => (await admin.parked()).length === 2 && seen.length);
    expect((await admin.parked())[0]).toMatchObject({ subject: 'events.workspace.stuck', reason: 'Out of order' });
    expect(seen).toEqual(['fine']);

    broken = false;
    await until('both to leave', async () => !(await admin.parked()).length);
    expect(seen).toEqual(['fine', 'bad', 'behind']);
  });

  test("an operator's retry tries parked events at once, and says why one stays", async () => {
    let trouble = 'Out of order';
    const { seen, provider } = recorder(async () => {
      if (trouble) throw new Error(trouble);
    });
    const app = await boot([provider], { patience: { retriesMs: [], unparkEveryMs: 3_600_000 } });
    await app.send(add('retried', 'bad'));
    const admin = app.get(EventingAdmin);
    await until('it to park', async () => (await admin.parked()).length);
    await until('its acknowledgement', async () =>
      (await admin.backlogs()).some(({ reactor, events }) => reactor === provider.useValue.name && !events),
    );

    trouble = 'Still out of order';
    expect(await admin.retryParked()).toMatchObject({ handled: 0, parkedEvents: [{ reason: trouble }] });
    trouble = '';
    expect(await admin.retryParked()).toEqual({ handled: 1, parkedEvents: [] });
    expect(seen).toEqual(['bad']);
  });

  test('one that is told to wait does so as often as it is told, and parks nothing', async () => {
    const [untils, early] = [[0], []];
    const { seen, provider } = recorder(async () => {
      // A timer may fire a millisecond before the clock agrees.
      if (Date.now() < untils.at(-1) - 5) early.push(untils.length);
      if (untils.push(Date.now() + 50) < 6) throw new Postponed('Not now', new Date(untils.at(-1)));
    });
    const app = await boot([provider], { patience: { retriesMs: [1], unparkEveryMs: 3_600_000 } });
    await app.send(add('postponed', 'patient'));
    await until('the reaction', () => seen.includes('patient'));
    expect([early, await app.get(EventingAdmin).parked()]).toEqual([[], []]);
  });

  test('with two copies, one reacts and ticks, and the other takes over', async () => {
    const { seen, provider } = recorder();
    const ticks = { first: 0, second: 0 };
    const ticker = (copy) => timer('test-ticks', 5, async () => void ticks[copy]++);
    const first = await boot([provider, ticker('first')]);
    await until('the first to lead', () => ticks.first);
    const second = await boot([provider, ticker('second')]);
    for (let n = 0; n < 20; n++) await second.send(add(`copies-${n}`, `p${n}`));
    await until('every event', () => seen.length >= 20);
    expect([seen.length, ticks.second]).toEqual([20, 0]);

    await shutDown(first);
    await second.send(add('copies-0', 'later'));
    await until('the second to lead', () => ticks.second && seen.includes('later'));
  });
});

test('a lock is renewed while its work goes on, so that it does not expire', async () => {
  const app = await boot();
  const stored = async () => (await app.get(Connection).last('KV_locks', '$KV.locks.long-work')).seq;
  const intervals = jest.spyOn(globalThis, 'setInterval');
  const held = app.get(Locks).hold('long-work', async () => {
    const taken = await stored();
    renew();
    return (await until('the renewal', async () => (await stored()) > taken && stored())) - taken;
  });
  const [[renew]] = intervals.mock.calls;
  intervals.mockRestore();
  expect(await held).toBeGreaterThan(0);
});

describe('what stays out of the log', () => {
  test('a text keeps its first words until it is deleted', async () => {
    const texts = (await boot()).get(Texts);
    const ref = await texts.put('shop', 'note', 'first');
    await texts.put('shop', 'note', 'second');
    expect(await texts.read(ref)).toBe('first');
    await texts.delete(ref);
    expect(await texts.read(ref)).toBe('(deleted)');
  });

  test('a transcript is in order, each entry once', async () => {
    const transcripts = (await boot()).get(Transcripts);
    const turn = aTurn();
    for (const number of [2, 1, 2]) await transcripts.append(turn, number, { kind: 'message', text: `m${number}` });
    expect((await transcripts.read(turn)).map(({ text }) => text)).toEqual(['m1', 'm2']);
  });

  test('a blob may be larger than a message', async () => {
    const blobs = (await boot()).get(Blobs);
    const content = Buffer.alloc(3_000_000, 'pack');
    await blobs.put('large', Readable.from([content]));
    expect((await buffer(await blobs.get('large'))).equals(content)).toBe(true);
    await blobs.delete('large');
    expect(await blobs.get('large')).toBeUndefined();
  });
});
