import { randomUUID } from 'node:crypto';
import { Module } from '@nestjs/common';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AddJob, AddMember, ClaimTurn, CreateProject, CreateWorkspace, FileTask, FindApproval } from '#contracts';
import { FindRunningTurn, FindTask, laneOf, OpenTask, queueTurn, RegisterPerson } from '#contracts';
import { RemoveMember, RequestApproval } from '#contracts';
import { Context, reactor } from '#eventing';
import { aPush, aTurn, shaOf } from '../../../../test/support/examples.js';
import { startServers } from '../../../../test/support/servers.js';
import { runServices } from '../../../../test/support/services.js';
import { until } from '../../../../test/support/until.js';
import { untilHandled } from '../../../../test/support/quiet.js';
import { AgentsModule } from '../../../agents/src/index.js';
import { endTurnsOfRemovedMembers } from '../../../agents/src/lane/outsiders.js';
import { ApprovalsModule } from '../../../approvals/src/index.js';
import { IdentityModule } from '../../../identity/src/index.js';
import { tellCoordinatorOfHandoffs } from '../handoff/handoff.reactors.js';
import { LedgerModule } from '../index.js';
import { dropRemovedMembers } from './removal.reactors.js';

const [removals, outcomes] = [[], new Map()];
const note = reactor('note-events', {
  'workspace.member-removed': (event) => void removals.push(event),
  'lane.turn-ended': ({ data }) => void outcomes.set(data.turn.id, data.outcome),
});
@Module({ providers: [note] })
class Notes {}

let servers, app, send;
beforeAll(async () => {
  servers = await startServers();
  const services = { identity: IdentityModule, agents: AgentsModule, ledger: LedgerModule, approvals: ApprovalsModule };
  app = await runServices(servers, { ...services, notes: Notes });
  ({ send } = app);
  for (const name of ['ada', 'ben']) await send(new RegisterPerson(name, { name }));
});
afterAll(async () => {
  await app?.close();
  await servers?.stop();
});

/** A workspace with ben in it, and its project under the same id. */
async function aProject() {
  const id = randomUUID();
  await send(new CreateWorkspace(id, { name: 'acme', owner: 'ada' }));
  await join(id);
  await send(new CreateProject(id, { workspaceId: id, name: 'shop', repo: 'acme/shop', createdBy: 'ada' }));
  return id;
}
const join = (id) => send(new AddMember(id, { personId: 'ben', by: 'ada' }));
const removeBen = (id) => send(new RemoveMember(id, { personId: 'ben', by: 'ada' }));
const fileTask = (projectId, requester = 'ben') =>
  send(
    new FileTask({
      projectId,
      taskId: randomUUID(),
      title: 'Footer',
      detail: 'Add it.',
      requester,
      conversationId: 'c',
    }),
  );
const addJob = ({ id }) =>
  send(new AddJob(id, { jobId: randomUUID(), kind: 'engineer', requester: 'ben', commands: {}, places: 1 }));
const taskWhere = ({ id }, matches) =>
  until(`the task to match ${matches}`, async () => {
    const task = await send(new FindTask({ id }));
    return matches(task) && task;
  });
const isRunning = async (turn) => (await send(new FindRunningTurn({ laneId: laneOf(turn) })))?.turn.id === turn.id;
const bensTurnIn = (projectId) => aTurn({ requester: 'ben', agent: { kind: 'coordinator', projectId } });
async function begin(turn) {
  await send(queueTurn(turn));
  await until('the turn to start', () => isRunning(turn));
  return turn;
}
const replay = (event, ...reactors) =>
  Promise.all(reactors.map(({ useValue }) => useValue.react(event, app.get(Context))));

async function botCardOn({ id: taskId, branch }) {
  const id = randomUUID();
  const turn = aTurn({ requester: 'ben', agent: { kind: 'bot', botId: 'chief-ben' } });
  const action = aPush({ refs: [{ ref: `refs/heads/${branch}`, to: shaOf('a'), rewritesHistory: false, taskId }] });
  await send(
    new RequestApproval(id, { turn, action, parkAt: '2999-01-01T00:00:00Z', expiresAt: '2999-01-01T00:00:00Z' }),
  );
  return async () => (await send(new FindApproval({ id }))).status;
}

test('removal ends their work in that workspace, and nothing of theirs elsewhere', async () => {
  const [here, elsewhere] = [await aProject(), await aProject()];
  const [working, queued, other] = [await fileTask(here), await fileTask(here), await fileTask(elsewhere)];
  for (const task of [working, queued, other]) await addJob(task);
  await taskWhere(working, ({ jobs }) => jobs[0].status === 'working');
  const [card, otherCard] = [await botCardOn(working), await botCardOn(other)];
  await taskWhere(working, ({ openCards }) => openCards.length);
  const [turn, otherTurn] = [await begin(bensTurnIn(here)), await begin(bensTurnIn(elsewhere))];
  const botTurn = await begin(aTurn({ requester: 'ben' }));

  await removeBen(here);
  for (const task of [working, queued]) {
    expect((await taskWhere(task, ({ orphaned }) => orphaned)).jobs).toMatchObject([{ status: 'stopped' }]);
  }
  await until("the bot's card to be withdrawn", async () => (await card()) === 'withdrawn');
  expect(await until('the turn to end', () => outcomes.get(turn.id))).toMatchObject({ status: 'stopped' });
  expect([await isRunning(otherTurn), await isRunning(botTurn), await otherCard()]).toEqual([true, true, 'pending']);
  await taskWhere(other, ({ jobs, orphaned }) => jobs[0].status === 'working' && !orphaned);
});

test('what was already on its way starts nothing', async () => {
  const projectId = await aProject();
  const adas = await fileTask(projectId, 'ada');
  await removeBen(projectId);

  const turn = bensTurnIn(projectId);
  await send(queueTurn(turn));
  const claim = send(new ClaimTurn(laneOf(turn), { turnId: turn.id, workerRun: 'run' }));
  await expect(claim).rejects.toMatchObject({ code: 'turn-not-running' });
  expect(await until('the turn to end', () => outcomes.get(turn.id))).toMatchObject({ status: 'stopped' });

  const late = { id: randomUUID() };
  await send(new OpenTask(late.id, { ...adas, requester: 'ben', number: 2, detail: adas.details[0] }));
  await taskWhere(late, ({ orphaned, status }) => orphaned && status === 'needs_input');

  const followUp = { type: 'handoff.followed-up', data: { taskId: late.id, message: adas.details[0], by: 'ben' } };
  await replay({ ...followUp, id: randomUUID(), correlationId: 'c', actor: 'ben' }, tellCoordinatorOfHandoffs);
  expect(await send(new FindTask(late))).toMatchObject({ orphaned: true, status: 'needs_input', openSteps: [] });

  await addJob(adas);
  await taskWhere(adas, ({ jobs }) => jobs[0].status === 'stopped');
  const card = await botCardOn(adas);
  await until('the late card to be withdrawn', async () => (await card()) === 'withdrawn');
});

test('a replay of their removal does nothing to someone who has joined again', async () => {
  const projectId = await aProject();
  await removeBen(projectId);
  const removal = await until('the event', () => removals.find(({ streamId }) => streamId === projectId));
  await untilHandled(app);
  await join(projectId);
  const task = await fileTask(projectId);
  await addJob(task);
  const turn = await begin(bensTurnIn(projectId));

  await replay(removal, dropRemovedMembers, endTurnsOfRemovedMembers);
  expect(await isRunning(turn)).toBe(true);
  await taskWhere(task, ({ jobs, requester }) => jobs[0].status === 'working' && requester === 'ben');
});
