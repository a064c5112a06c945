import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { AddJob, AddMember, CheckCaps, CountCall, CountTurns, CreateProject, CreateWorkspace } from '#contracts';
import { EndCall, endTurn, ExportUsage, FileTask, FindTask, GO_ON, laneOf, ListRunningTurns } from '#contracts';
import { PauseTurn, queueTurn, RaiseCap, RegisterPerson, ReportUsage, SetCaps, spenderOf } from '#contracts';
import { EventingAdmin, EventStore, reactor, Texts } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { startServers } from '../../../../test/support/servers.js';
import { runServices } from '../../../../test/support/services.js';
import { spend } from '../../../../test/support/spend.js';
import { until } from '../../../../test/support/until.js';
import { ApprovalsModule } from '../../../approvals/src/index.js';
import { IdentityModule } from '../../../identity/src/index.js';
import { LedgerModule } from '../../../ledger/src/index.js';
import { AgentsModule } from '../index.js';
import { lane } from './lane.js';

// These two are at least 24 hours apart, so moving from the first to the second always begins a new day.
// In neither is it the last hour of a day.
const hour = new Date().getUTCHours();
const [WEST, EAST] = [hour === 11 ? 'Etc/GMT+11' : 'Etc/GMT+12', hour === 9 ? 'Etc/GMT-13' : 'Etc/GMT-14'];

const [started, outcomes] = [new Map(), new Map()];
const noteTurns = reactor('note-turns', {
  'lane.turn-started': ({ id, data }) => void started.set(id, data.turn),
  'lane.turn-ended': ({ data }) => void outcomes.set(data.turn.id, data.outcome),
});
const modules = {
  agents: { module: AgentsModule, providers: [noteTurns] },
  identity: IdentityModule,
  ledger: LedgerModule,
  approvals: ApprovalsModule,
};

let servers, app, owner, member, workspaceId, projectId;
const launch = async (env = {}, options = {}) => {
  await app?.close();
  app = await runServices(servers, modules, { ADJUTANT_TURNS_AT_ONCE: '2', ADJUTANT_TIME_ZONE: WEST, ...env }, options);
};
const send = (message) => app.send(message);
const running = async () => (await send(new ListRunningTurns({}))).map(({ turn }) => turn);
const runningIds = async () => (await running()).map(({ id }) => id).sort();
const runs = (matches) => until(`a turn matching ${matches}`, async () => (await running()).find(matches));
const finish = (turn) => send(endTurn(turn, { status: 'finished' }));
const setCaps = (caps, by = owner) => send(new SetCaps(workspaceId, { ...caps, by }));
const capOn = (turn) => send(new CheckCaps(spenderOf(turn)));
const raise = async (turn, limit, by = owner) => send(new RaiseCap(workspaceId, { ...(await capOn(turn)), limit, by }));
const pauseMidway = async (turn) => send(new PauseTurn(laneOf(turn), { turn, cap: await capOn(turn), midTurn: true }));
const toCoordinator = (requester) => aTurn({ requester, agent: { kind: 'coordinator', projectId } });
const toBot = (fields = {}) => aTurn({ requester: member, ...fields });
async function queue(turn) {
  await send(queueTurn(turn));
  return turn;
}

beforeAll(async () => {
  servers = await startServers();
  await launch();
});
beforeEach(async () => {
  [owner, member, workspaceId, projectId] = Array.from({ length: 4 }, () => randomUUID());
  for (const id of [owner, member]) await send(new RegisterPerson(id, { name: id }));
  await send(new CreateWorkspace(workspaceId, { name: 'acme', owner }));
  await send(new AddMember(workspaceId, { personId: member, by: owner }));
  await send(new CreateProject(projectId, { workspaceId, name: 'shop', repo: 'acme/shop', createdBy: owner }));
});
afterEach(async () => {
  for (const turn of await running()) await send(endTurn(turn, { status: 'stopped' }));
});
afterAll(async () => {
  await app?.close();
  await servers?.stop();
});

describe('turns at once', () => {
  test('never pass the limit, and start oldest first', async () => {
    const first = await Promise.all([queue(toBot()), queue(toBot())]);
    const [third, fourth] = [await queue(toBot({ id: 'third' })), await queue(toBot({ id: 'fourth' }))];
    expect(await send(new CountTurns({}))).toEqual({ limit: 2, running: 2, waiting: 2, paused: 0 });
    await finish(first[0]);
    await runs(({ id }) => id === 'third');
    expect(await runningIds()).toEqual([first[1].id, third.id].sort());
    await finish(fourth);
    await finish(first[1]);
    expect(await send(new CountTurns({}))).toMatchObject({ running: 1, waiting: 0 });
  });

  test('lose no slot when the process dies between an ending and its release', async () => {
    const holders = [await queue(toBot()), await queue(toBot())];
    const waiter = await queue(toBot());
    await launch({}, { passive: true });
    const unseen = toBot();
    for (const turn of holders) await app.get(EventStore).run(lane, endTurn(turn, { status: 'finished' }));
    await app.get(EventStore).run(lane, queueTurn(unseen));
    expect(await running()).toEqual([]);
    await launch();
    for (const turn of [waiter, unseen]) await runs(({ id }) => id === turn.id);
  });
});

describe('usage', () => {
  test('counts each call once, keeps the estimate of one that never ended, and survives a rebuild', async () => {
    const turn = toCoordinator(member);
    const tokens = { input: 40, output: 0, cached: 0 };
    const begin = (callId) => send(new CountCall({ turnId: turn.id, spender: spenderOf(turn), callId, tokens }));
    const end = () =>
      send(new EndCall(turn.id, { callId: 'one', tokens: { input: 30, output: 5, cached: 20 }, estimated: false }));
    for (const step of [() => begin('one'), end, () => begin('one'), end, () => begin('cut')]) await step();
    await spend(send, toBot(), 1000);
    await spend(send, toCoordinator(owner), 7);

    const { own, workspaces } = await send(new ReportUsage({ personId: member }));
    expect(own.today).toEqual({ calls: 3, estimatedCalls: 1, input: 1070, output: 5, cached: 20 });
    expect(workspaces).toMatchObject([
      { total: { month: { input: 77 } }, projects: [{ today: { input: 77 } }], members: [{ personId: member }] },
    ]);
    expect((await send(new ReportUsage({ personId: owner }))).workspaces[0].members).toMatchObject([
      { personId: owner, today: { input: 7 } },
      { personId: member, today: { input: 1070 } },
    ]);

    const before = await send(new ExportUsage({}));
    expect(before.rows[0]).toMatchObject({ turnId: turn.id, workspaceId, projectId, calls: 2, input: 70 });
    await app.get(EventingAdmin).rebuild();
    expect(await send(new ExportUsage({}))).toEqual(before);
  });
});

describe('daily caps', () => {
  test("pause one member, and leave the project's coordinator to the others", async () => {
    await expect(setCaps({ member: 100 }, member)).rejects.toMatchObject({ code: 'not-the-owner' });
    await setCaps({ member: 100 });
    await spend(send, toBot(), 100);
    const [first, second] = [await queue(toCoordinator(member)), await queue(toCoordinator(member))];
    const others = await queue(toCoordinator(owner));
    expect(await runningIds()).toEqual([others.id]);
    await finish(others);
    expect(await send(new CountTurns({}))).toMatchObject({ running: 0, waiting: 0, paused: 2 });

    await expect(raise(first, 200, member)).rejects.toMatchObject({ code: 'not-the-owner' });
    await expect(raise(first, 100)).rejects.toMatchObject({ code: 'too-low' });
    await raise(first, 200);
    for (const turn of [first, second]) await finish(await runs(({ id }) => id === turn.id));
  });

  test("of a workspace stop all its projects' work and no bot, until they are removed", async () => {
    await setCaps({ workspace: 100 });
    await spend(send, toCoordinator(owner), 60, 40);
    const [paused, bots] = [await queue(toCoordinator(member)), await queue(toBot())];
    expect(await runningIds()).toEqual([bots.id]);
    await setCaps({});
    await runs(({ id }) => id === paused.id);
  });

  test('free the place of a job, which starts afresh or goes on, with no step of the coordinator', async () => {
    const sendOut = async (requester) => {
      const taskId = randomUUID();
      await send(
        new FileTask({ taskId, projectId, title: 'Footer', detail: 'Add it', requester, conversationId: 'c' }),
      );
      await send(new AddJob(taskId, { jobId: randomUUID(), kind: 'engineer', requester, commands: {}, places: 1 }));
      return taskId;
    };
    const turnOf = (taskId) => runs(({ agent }) => agent.taskId === taskId);
    const promptOf = (turn) => app.get(Texts).read(turn.prompt);
    await setCaps({ member: 100 });
    await spend(send, toBot(), 100);
    const taskId = await sendOut(member);
    const pausedTask = () =>
      until('the job to pause', async () => {
        const task = await send(new FindTask({ id: taskId }));
        return task.jobs[0].paused && task;
      });
    await pausedTask();
    await send(endTurn(await turnOf(await sendOut(owner)), { status: 'stopped' }));

    await raise(toBot(), 200);
    const first = await turnOf(taskId);
    expect([first.agent.resumed, await promptOf(first)]).toEqual([false, expect.stringContaining('Add it')]);
    await spend(send, first, 100);
    await pauseMidway(first);
    expect(await pausedTask()).toMatchObject({ automaticSteps: 0, status: 'in_progress' });

    await raise(first, 300);
    const rest = await turnOf(taskId);
    expect([rest.agent.resumed, await promptOf(rest)]).toEqual([true, GO_ON]);
    expect((await send(new FindTask({ id: taskId }))).jobs[0].runIds).toHaveLength(3);
  });

  test('end with the day, and a turn paused midway goes on once, across a restart', async () => {
    await setCaps({ member: 100 });
    const turn = await queue(toBot());
    await spend(send, turn, 150);
    const yesterdays = await capOn(turn);
    await pauseMidway(turn);
    expect(await running()).toEqual([]);

    await launch({ ADJUTANT_TIME_ZONE: EAST });
    const isIts = ({ conversationId }) => conversationId === turn.conversationId;
    const rest = await runs(isIts);
    expect(await app.get(Texts).read(rest.prompt)).toBe(GO_ON);
    await finish(rest);
    await until('the ending', () => outcomes.get(rest.id));
    expect([...started.values()].filter(isIts)).toEqual([turn, rest]);
    expect(await send(new CountTurns({}))).toMatchObject({ running: 0, waiting: 0, paused: 0 });
    const late = send(new RaiseCap(workspaceId, { ...yesterdays, limit: 500, by: owner }));
    await expect(late).rejects.toMatchObject({ code: 'day-over' });
  });
});

test('a turn ends at its time limit, though it began before a restart', async () => {
  const turn = await queue(toBot());
  await launch({ ADJUTANT_TURN_SECONDS: '1' });
  expect(await until('the ending', () => outcomes.get(turn.id))).toEqual({
    status: 'failed',
    reason: 'The turn reached its time limit of 1 second, so it was stopped.',
  });
});
