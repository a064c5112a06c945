import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import {
  AddJob,
  ClaimTurn,
  endTurn,
  FindTask,
  IdentifyComputer,
  laneOf,
  LinkPullRequest,
  ListRunningTurns,
  OpenTask,
  queueTurn,
  ReleaseComputer,
  SetStatus,
  StopComputer,
} from '#contracts';
import { EventingAdmin, EventStore, reactor, Texts } from '#eventing';
import { Settings } from '#platform';
import { aTurn, shaOf } from '../../../test/support/examples.js';
import { listenForProbes, writeProbeProduct } from '../../../test/support/probes.js';
import { startServers } from '../../../test/support/servers.js';
import { runServices } from '../../../test/support/services.js';
import { until } from '../../../test/support/until.js';
import { AgentsModule } from '../../agents/src/index.js';
import { ApprovalsModule } from '../../approvals/src/index.js';
import { IdentityModule } from '../../identity/src/index.js';
import { LedgerModule } from '../../ledger/src/index.js';
import { computer } from './computer/computer.js';
import { ComputersModule, stopAllComputers } from './index.js';
import { ComputerProvider } from './providers/provider.js';
import { SandboxProvider } from './providers/sandbox/sandbox-provider.js';

class FaultySandbox extends SandboxProvider {
  /** Errors to throw once, by `<method> <id>`. */
  faults = new Map();
  start = (id, credential) => this.fault(`start ${id}`) ?? super.start(id, credential);
  stop = (id) => this.fault(`stop ${id}`) ?? super.stop(id);
  remove = (id) => this.fault(`remove ${id}`) ?? super.remove(id);

  fault(call) {
    const message = this.faults.get(call);
    return this.faults.delete(call) ? Promise.reject(new Error(message)) : undefined;
  }
}

const outcomes = new Map();
const noteOutcomes = reactor('note-outcomes', {
  'lane.turn-ended': ({ data }) => void outcomes.set(data.turn.id, data.outcome),
});

let servers, probes, provider, others, app;
const startComputers = async () => {
  const providers = [{ provide: ComputerProvider, useValue: provider }];
  app = await runServices(servers, { computers: { module: ComputersModule, providers } });
};
const stopAll = () => stopAllComputers(new Settings({ ADJUTANT_HOME: servers.home }));

beforeAll(async () => {
  servers = await startServers();
  probes = await listenForProbes(servers.home);
  const product = await writeProbeProduct(join(servers.home, 'product'));
  provider = new FaultySandbox({ home: servers.home, bwrap: process.env.ADJUTANT_BWRAP }, product);
  const agents = { module: AgentsModule, providers: [noteOutcomes] };
  others = await runServices(servers, {
    agents,
    identity: IdentityModule,
    ledger: LedgerModule,
    approvals: ApprovalsModule,
  });
  await startComputers();
});
afterAll(async () => {
  await app?.close();
  await others?.close();
  await stopAll();
  await probes?.close();
  await servers?.stop();
});

const send = (message) => others.send(message);
const stateOf = (id) => app.get(EventStore).load(computer, id);
const becomes = (id, status) => until(`${id} to be ${status}`, async () => (await stateOf(id))?.status === status);
const outcomeOf = (turn) => until('the turn to end', () => outcomes.get(turn.id));
const identify = ({ credential }) => send(new IdentifyComputer({ credential }));
const claim = (turn) => send(new ClaimTurn(laneOf(turn), { turnId: turn.id, workerRun: 'run' }));
const finish = (turn) => send(endTurn(turn, { status: 'finished' }));
const hasDisk = (id) => existsSync(join(servers.home, 'computers', id));

async function queue(computerId) {
  const turn = aTurn({ computerId });
  await send(queueTurn(turn));
  return turn;
}
async function begin(computerId) {
  const turn = await queue(computerId);
  const probe = await probes.next(`${computerId}.`);
  await becomes(computerId, 'running');
  return { turn, probe };
}

test('a turn starts its computer, which alone its credential names, and which stops when idle', async () => {
  const { turn, probe } = await begin('idle');
  expect(await identify(probe)).toBe('idle');
  for (const credential of ['', 'idle', 'idle.guess', '>.*', `${probe.credential}x`]) {
    expect(await identify({ credential })).toBeUndefined();
  }
  await send(new ReleaseComputer('idle', { turnId: turn.id, idleUntil: '2020-01-01T00:00:00.000Z' }));
  await finish(turn);
  await becomes('idle', 'stopped');
  expect(await provider.isRunning('idle')).toBe(false);
  const again = await begin('idle');
  expect([await identify(probe), await identify(again.probe)]).toEqual([undefined, 'idle']);
});

test('a death fails the claimed turn, and gives the unclaimed one a fresh start', async () => {
  const { turn, probe } = await begin('dying');
  await claim(turn);
  const waiting = await queue('dying');
  probe.tell('kill -9 $PPID');
  expect(await outcomeOf(turn)).toEqual({ status: 'failed', reason: 'The computer stopped unexpectedly.' });
  expect(await identify(await probes.next('dying.'))).toBe('dying');
  expect(await send(new ListRunningTurns({ computerId: 'dying' }))).toEqual([{ turn: waiting }]);
});

test('a worker that keeps dying fails its turn with its last words', async () => {
  const { turn, probe } = await begin('crashing');
  probe.tell('touch ~/crash; kill -9 $PPID');
  expect((await outcomeOf(turn)).reason).toMatch(/keeps stopping.*The probe was told to crash/);
});

test('a computer that cannot start fails its turn with the cause, and the next turn works', async () => {
  provider.faults.set('start unlucky', 'No space left.');
  const reason = 'The computer could not start: No space left.';
  expect(await outcomeOf(await queue('unlucky'))).toEqual({ status: 'failed', reason });
  expect(await identify((await begin('unlucky')).probe)).toBe('unlucky');
});

test('a forced stop is tried until it works, and fails the claimed turn with its reason', async () => {
  const { turn, probe } = await begin('deaf');
  await claim(turn);
  provider.faults.set('stop deaf', 'Busy.');
  await send(new StopComputer('deaf', { reason: 'The worker stopped answering.' }));
  expect(await outcomeOf(turn)).toEqual({ status: 'failed', reason: 'The worker stopped answering.' });
  expect([await provider.isRunning('deaf'), await identify(probe)]).toEqual([false, undefined]);
});

test("an engineer's computer stops with its job and goes with its task, and a verifier's goes with its job", async () => {
  const detail = await others.get(Texts).put('shop', 'detail', 'Add a footer');
  const names = { projectId: 'shop', repo: 'acme/shop', branch: 'footer', conversationId: 'talk', requester: 'ada' };
  await send(new OpenTask('footer', { ...names, number: 1, title: 'Footer', detail }));
  const work = async (computerId, job, command) => {
    await send(new AddJob('footer', { requester: 'ada', commands: {}, places: 1, ...job }));
    const { output } = await (await probes.next(`${computerId}.`)).sh(command);
    const [{ turn }] = await send(new ListRunningTurns({ computerId }));
    await finish(turn);
    await until(
      'the job to end',
      async () => (await send(new FindTask({ id: 'footer' }))).jobs.at(-1).status !== 'working',
    );
    return output;
  };

  await work('engineer-footer', { kind: 'engineer', jobId: 'first' }, 'echo draft >~/work');
  await becomes('engineer-footer', 'stopped');
  expect(await work('engineer-footer', { kind: 'engineer', jobId: 'fix' }, 'cat ~/work')).toBe('draft');

  const sha = shaOf('a');
  await send(new LinkPullRequest('footer', { number: 1, url: 'https://github.com/acme/shop/pull/1', sha }));
  provider.faults.set('remove verifier-check', 'Busy.');
  await work('verifier-check', { kind: 'verifier', jobId: 'check', sha }, 'true');
  await becomes('verifier-check', 'removed');
  expect([hasDisk('verifier-check'), hasDisk('engineer-footer')]).toEqual([false, true]);

  await send(new SetStatus('footer', { status: 'abandoned' }));
  await becomes('engineer-footer', 'removed');
  expect(hasDisk('engineer-footer')).toBe(false);
});

test('after a restart it adopts the living, mourns the dead and stops strays', async () => {
  const [living, dead] = await Promise.all([begin('living'), begin('dead')]);
  await Promise.all([claim(living.turn), claim(dead.turn)]);
  await app.close();
  await provider.stop('dead');
  await provider.start('stray', 'unknown');
  await startComputers();

  expect((await outcomeOf(dead.turn)).status).toBe('failed');
  await becomes('stray', 'stopped');
  expect(await provider.isRunning('stray')).toBe(false);
  await app.get(EventingAdmin).rebuild();
  expect([await identify(living.probe), outcomes.get(living.turn.id)]).toEqual(['living', undefined]);

  living.probe.tell('kill -9 $PPID');
  expect((await outcomeOf(living.turn)).status).toBe('failed');
  expect(await stateOf('living')).toMatchObject({ status: 'stopped', boot: 1 });
});
