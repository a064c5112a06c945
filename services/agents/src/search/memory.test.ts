import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AddMember, AppendToNote, CreateBot, CreateProject, CreateWorkspace, DeleteBot, DeleteNote } from '#contracts';
import { endTurn, FileTask, ListNotes, queueTurn, ReadHit, ReadNote, RegisterPerson, RemoveMember } from '#contracts';
import { AddBot, Search, textOwnerOf, UpdateTask, WriteNote } from '#contracts';
import { EventingAdmin, EventStore, Texts, Transcripts } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { startServers } from '../../../../test/support/servers.js';
import { runServices } from '../../../../test/support/services.js';
import { until } from '../../../../test/support/until.js';
import { ApprovalsModule } from '../../../approvals/src/index.js';
import { IdentityModule } from '../../../identity/src/index.js';
import { LedgerModule } from '../../../ledger/src/index.js';
import { AgentsModule } from '../index.js';
import { notebook } from '../notes/notebook.js';
import { MemoryRows, PassageRow } from './passage.rows.js';

let servers, app, send;
beforeAll(async () => {
  servers = await startServers();
  const modules = { agents: AgentsModule, identity: IdentityModule, ledger: LedgerModule, approvals: ApprovalsModule };
  ({ send } = app = await runServices(servers, modules));
  for (const owner of ['ada', 'ben']) {
    await send(new RegisterPerson(owner, { name: owner }));
    await send(new CreateBot(`chief-${owner}`, { owner, name: 'Chief of Staff' }));
  }
  await send(new CreateWorkspace('acme', { name: 'acme', owner: 'ben' }));
  await send(new AddMember('acme', { personId: 'ada', by: 'ben' }));
  await send(new CreateProject('shop', { workspaceId: 'acme', name: 'shop', repo: 'acme/shop', createdBy: 'ben' }));
});
afterAll(async () => {
  await app?.close();
  await servers?.stop();
});

const mine = { botId: 'chief-ada', by: 'ada' };
const change = (name, fields = {}) => ({ ...mine, name, changeId: randomUUID(), ...fields });
const write = (name, body, fields = {}) => send(new WriteNote(change(name, { body, ...fields })));
const read = (name) => send(new ReadNote({ ...mine, name }));
const search = (words, personId = 'ada') => send(new Search({ personId, words }));
const titles = async (words, personId = 'ada') => (await search(words, personId)).map(({ title }) => title);
const latestText = async () => (await app.get(EventStore).load(notebook, mine.botId)).entries[0].text;
const isRemoved = (ref) => until(`${ref} to be removed`, async () => (await app.get(Texts).find(ref)) === undefined);

async function converse(message, reply, fields = {}) {
  const draft = aTurn({ messageTs: '1.000001', ...fields });
  const turn = { ...draft, prompt: await app.get(Texts).put(textOwnerOf(draft.agent), draft.id, message) };
  await send(queueTurn(turn));
  await app.get(Transcripts).append(turn, 0, { kind: 'message', text: reply });
  await send(endTurn(turn, { status: 'finished' }));
  return turn;
}

test('appends from two copies of the service lose nothing, and a repeat adds nothing', async () => {
  const second = await runServices(servers, { agents: AgentsModule }, {}, { passive: true });
  const lines = Array.from({ length: 12 }, (_, index) => `line ${index}`);
  const appends = lines.map((text) => new AppendToNote(change('Log', { text })));
  await Promise.all([...appends, ...appends].map(send)).finally(() => second.close());
  expect((await read('log')).body.split('\n').sort()).toEqual(lines.sort());
});

test('of two rewrites of one version, one is refused, and old text goes', async () => {
  const { version: basedOn } = await write('Pets', 'a walrus');
  const old = await latestText();
  const results = await Promise.allSettled(
    ['an otter', 'an otter too'].map((body) => write('Pets', body, { basedOn })),
  );
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  await isRemoved(old);
  expect([await titles('walrus'), await titles('otter')]).toEqual([[], ['Pets']]);

  const last = await latestText();
  await send(new DeleteNote(change('Pets')));
  await isRemoved(last);
  expect(await titles('otter')).toEqual([]);
});

test("nobody reaches another's notes, conversations or tasks", async () => {
  await write('Salary', 'quokka');
  await converse('quokka', 'quokka');
  await send(
    new FileTask({
      taskId: 't0',
      projectId: 'shop',
      title: 'quokka',
      detail: 'x',
      requester: 'ada',
      conversationId: 'c',
    }),
  );
  const hits = await search('quokka');
  expect(hits.map(({ kind }) => kind).sort()).toEqual(['conversation', 'note', 'task']);
  expect(await search('quokka', 'ben')).toEqual([]);
  for (const { kind, id } of hits) {
    expect(await send(new ReadHit({ kind, id, personId: 'ada' }))).toContain('quokka');
    expect(await send(new ReadHit({ kind, id, personId: 'ben' }))).toBeUndefined();
  }
  const theirs = change('Salary', { by: 'ben', body: 'x', text: 'x', take: 1 });
  for (const Asked of [ReadNote, ListNotes, WriteNote, AppendToNote, DeleteNote]) {
    await expect(send(new Asked(theirs))).rejects.toThrow('no such bot');
  }
});

test('words are found by stem, by beginning, inside names, and in any script', async () => {
  await write(
    'Mixed',
    'We deployed getUserName in src/cart/total.ts. Größe, ПРИВЕТ, café. 明日東京都に行く. हिन्दी भाषा. v2 1e5\0',
  );
  const queries = [
    'deploying',
    'depl',
    'getUserName',
    'user name',
    'total.ts',
    'GROSSE',
    'привет',
    'cafe',
    '東京',
    '行',
    'हिन्दी',
    'v2',
    '1e5',
  ];
  for (const words of queries)
    expect([words, await search(words)]).toMatchObject([words, [{ title: 'Mixed', complete: true }]]);
});

test('a name outranks a mention, and partial matches come only when there is nothing better', async () => {
  await write('Invoices', 'Sent monthly to the client.');
  await write('Chores', 'Water the plants, file invoices.');
  expect(await titles('invoice')).toEqual(['Invoices', 'Chores']);
  expect(await titles('invoice plants')).toEqual(['Chores']);
  expect(await search('the plants zebra')).toMatchObject([{ title: 'Chores', complete: false }]);
});

test('hostile queries find nothing, and a huge text is taken', async () => {
  for (const words of [
    "zz'); --",
    '!zz & (zq:*',
    '\\',
    '\0',
    '%',
    ':personId',
    '$1000',
    '😀',
    'zz\uD800',
    '\u0301',
    'z'.repeat(500),
  ]) {
    expect([words, await search(words)]).toEqual([words, []]);
  }
  const huge = Array.from({ length: 100_000 }, (_, index) => `k${index.toString(36)}ing`).join(' ');
  await converse('long', `gazelle ${huge}`);
  expect(await titles('gazelle')).toEqual(['A reply to you']);
});

test("a thread is one hit, read in order, without Adjutant's own prompts or quiet checks", async () => {
  const { conversationId: id } = await converse('Is the heron blue?', 'The heron is grey.');
  await converse('ibex outcome', 'Pushed.', { conversationId: id, messageTs: undefined });
  await converse('check', 'ibex', { messageTs: undefined, routine: { id: 'r', runId: 'r', quiet: true } });
  expect(await search('heron')).toMatchObject([{ id, thread: { channel: 'dm-ada' } }]);
  expect(await search('ibex')).toEqual([]);
  expect(await send(new ReadHit({ kind: 'conversation', id, personId: 'ada' }))).toMatch(/blue[^]*grey[^]*Pushed/);
});

test('a message sent to steer a turn is found', async () => {
  const running = aTurn();
  await send(queueTurn(running));
  const prompt = await app.get(Texts).put(mine.botId, 'steer', 'use the lemur');
  await send(
    queueTurn(aTurn({ conversationId: running.conversationId, prompt, messageTs: '1.2' }), { maySteer: true }),
  );
  expect(await search('lemur')).toMatchObject([{ id: running.conversationId, title: 'Your message' }]);
  await send(endTurn(running, { status: 'finished' }));
});

test('leaving a workspace hides its tasks and its threads', async () => {
  await send(
    new FileTask({ taskId: 't1', projectId: 'shop', title: 'Old', detail: 'x', requester: 'ada', conversationId: 'c' }),
  );
  await send(new UpdateTask({ taskId: 't1', title: 'Footer', detail: 'with a marmot', status: 'abandoned' }));
  await converse('marmot?', 'Yes.', { agent: { kind: 'coordinator', projectId: 'shop' } });
  const hits = await search('marmot');
  expect(hits.map(({ title }) => title).sort()).toEqual([
    'Your message',
    expect.stringMatching(/^shop #\d: Footer \(Abandoned\)$/),
  ]);
  await send(new RemoveMember('acme', { personId: 'ada', by: 'ada' }));
  expect(await search('marmot')).toEqual([]);
  for (const { kind, id } of hits) expect(await send(new ReadHit({ kind, id, personId: 'ada' }))).toBeUndefined();
});

test('a deleted bot leaves no rows, and a rebuild brings back all the rest and nothing else', async () => {
  await send(new AddBot({ botId: 'scout', by: 'ada', name: 'Scout' }));
  const agent = { kind: 'bot', botId: 'scout' };
  await until('the bot', () => write('Finds', 'narwhal', { botId: 'scout' }).catch(() => undefined));
  await converse('narwhal', 'narwhal', { agent });
  expect(await search('narwhal')).toHaveLength(2);
  await send(new DeleteBot('scout', { by: 'ada', keepFiles: false }));
  await converse('a late narwhal', 'narwhal', { agent });

  const rows = async () => (await app.get(MemoryRows).current()).find(PassageRow, { order: { id: 'ASC' } });
  const before = await rows();
  expect(JSON.stringify(before)).not.toMatch(/narwhal|walrus|otter/);
  await app.get(EventingAdmin).rebuild();
  expect(await rows()).toEqual(before);
  expect(await titles('quokka')).toContain('Salary');
});
