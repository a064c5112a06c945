import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { HomeKey, Settings } from '#platform';
import { Seed } from '../../services/cli/src/services/seed.js';
import { withServices } from '../../services/cli/src/services/with-services.js';
import { chooseProvider, stopAllComputers } from '../../services/computers/src/index.js';
import { expectOneLine, Instance } from '../support/instance.js';
import { branchOn, exportOf, FOOTER_REQUEST, isTaskCard, ThreadView } from '../support/job.js';
import { playScript, startModel } from '../support/model.js';
import { startCluster, type Cluster } from '../support/nats-cluster.js';
import { PlaygroundClient, startTestPlayground, type TestPlayground } from '../support/playground.js';

/** Each wait may have several elections in it. */
const WAIT_MS = 150_000;
const UNCONNECTED = '01';

let cluster: Cluster;
let world: TestPlayground;
let playground: PlaygroundClient;
let model: Awaited<ReturnType<typeof startModel>>;
let copies: Instance[] = [];
const strangers: Instance[] = [];

const createCopy = () =>
  Instance.create({
    env: {
      ...world.environment.slack,
      ...world.environment.github,
      ...model.env,
      NATS_URL: cluster.natsUrl,
      DATABASE_URL: cluster.databaseUrl,
      ADJUTANT_NATS_REPLICAS: '3',
      ADJUTANT_PLAYGROUND_PORT: new URL(world.url).port,
    },
  });
const shareKey = (from: Instance, to: Instance) =>
  copyFileSync(join(from.home, 'secret.key'), join(to.home, 'secret.key'));

beforeAll(async () => {
  cluster = await startCluster();
  world = await startTestPlayground({ testsOnly: true });
  playground = new PlaygroundClient(world.url, WAIT_MS);
  model = await startModel();
  const [first, second] = (copies = [await createCopy(), await createCopy()]);
  new HomeKey(first.home);
  shareKey(first, second);
  for (const folder of ['computers', 'gateway']) {
    mkdirSync(join(first.home, folder));
    symlinkSync(join(first.home, folder), join(second.home, folder));
  }
  // Together, so that they race to make everything, and each wins some of the leases.
  await Promise.all(copies.map((copy) => copy.start('--no-playground')));
  await withServices(new Settings(first.env), {}, (services) => new Seed().plant(services));
  await playground.waitForOverview(({ connections }) => connections === 2);
});

afterAll(async () => {
  await Promise.all([...copies, ...strangers].map((copy) => copy.stop()));
  if (copies[0]) await stopAllComputers(new Settings(copies[0].env));
  await Promise.all([...copies, ...strangers].map((copy) => copy.remove()));
  await Promise.all([model?.stop(), world?.close(), cluster?.stop()]);
});

async function ask(text: string) {
  const { channel, ts } = await playground.say('ada', 'dm-ada', text);
  return Object.assign(new ThreadView(copies[0], channel, ts), { playground });
}

/** The copy that computers are connected to. A connected socket is listed under the path that its server bound. */
async function copyAtTheDoor() {
  const probe = connect(join(copies[0].home, 'gateway/gateway.sock'));
  await once(probe, 'connect');
  const sockets = readFileSync('/proc/net/unix', 'utf8')
    .split('\n')
    .map((line) => line.split(/\s+/));
  probe.destroy();
  const connected = sockets.filter((fields) => fields[5] !== UNCONNECTED).map((fields) => fields[7] ?? '');
  return copies.find(({ home }) => connected.some((path) => path.startsWith(`${home}/gateway/`)))!;
}

async function killCopy(copy: Instance) {
  process.kill(copy.pidOf('services'), 'SIGKILL');
  await copy.stop('SIGKILL');
}

async function explained(work: () => Promise<void>) {
  await work().catch((error) => {
    error.message += copies.map((copy) => `\n${copy.logs(15)}`).join('');
    throw error;
  });
}

test("the main job is done once, though the log's leader and a copy are killed", () =>
  explained(async () => {
    let coordinatorAsks!: () => void;
    let answerCoordinator!: () => void;
    const asked = new Promise<void>((resolve) => (coordinatorAsks = resolve));
    const mayAnswer = new Promise<void>((resolve) => (answerCoordinator = resolve));
    model.script = async (request) => {
      const echo = /echo-\d/.exec(request.prompt)?.[0];
      if (echo) return { text: `Heard ${echo}` };
      if (request.tools.includes('dispatch_worker')) {
        coordinatorAsks();
        await mayAnswer;
      }
      return playScript(request);
    };

    // The coordinator's tool call and a new message both arrive while the log has no leader.
    await playground.nextDelivery({ twice: true });
    const thread = await ask(FOOTER_REQUEST);
    await Promise.race([asked, thread.waitForStage('Done')]);
    await cluster.kill(await cluster.leaderOf('events'));
    answerCoordinator();
    const duringElection = await ask('echo-1');

    // The push that waits was taken in by the copy that dies, and the other must land it.
    const push = await thread.nextCard();
    await duringElection.waitForText('Heard echo-1');
    const victim = await copyAtTheDoor();
    const survivor = copies.find((copy) => copy !== victim)!;
    await killCopy(victim);
    await playground.waitForOverview(({ connections }) => connections === 1);
    await playground.click('ada', push, 'Approve');
    const pullRequest = await thread.nextCard();

    await Promise.all([1, 2].map(() => playground.click('ada', pullRequest, 'Approve')));
    await thread.waitForStage('Done');
    for (const words of ['I handed it to', 'Report on task', 'the verifier passed its head']) {
      await thread.waitForText(words);
    }
    const afterwards = await ask('echo-2');
    await afterwards.waitForText('Heard echo-2');

    const branch = branchOn(push);
    const { branches, pulls } = await playground.repo();
    const { pushes } = await playground.get<{ pushes: unknown[] }>('/github/log');
    expect(pulls).toMatchObject([{ draft: true, head: branch, sha: branches[branch] }]);
    expect(pushes.filter((one) => JSON.stringify(one).includes(branch))).toHaveLength(1);
    expect(await exportOf(survivor)).toMatchObject({
      tasks: [
        {
          status: 'done',
          verdict: { result: 'pass', sha: branches[branch] },
          jobs: [{ kind: 'engineer' }, { kind: 'verifier' }],
        },
      ],
      handoffs: [{ requester: 'ada' }],
      approvals: [
        { kind: 'push', status: 'granted' },
        { kind: 'pull-request', status: 'granted' },
      ],
    });
    const replies = await thread.replies();
    expect(replies.filter(isTaskCard)).toHaveLength(1);
    for (const words of ['I handed it to', 'Report on task', 'the verifier passed its head']) {
      expect(replies.filter(({ text }) => text.includes(words))).toHaveLength(1);
    }
    for (const echo of [duringElection, afterwards]) {
      expect((await echo.replies()).filter(({ text }) => text.includes('Heard'))).toHaveLength(1);
    }
    expect(JSON.parse(await survivor.cli('status', '--json')).parkedEvents).toEqual([]);

    await victim.start('--no-playground');
  }));

test('a copy with another key, or with computers of its own, is refused', async () => {
  const stranger = await createCopy();
  strangers.push(stranger);
  expectOneLine(await stranger.attempt(['start', '--no-playground']), 'has another secret.key');
  shareKey(copies[0], stranger);
  expectOneLine(await stranger.attempt(['start', '--no-playground']), 'keeps its computers elsewhere');
});

test('a copy that stops leaves the computers to the other, and the last one ends them', () =>
  explained(async () => {
    const computers = chooseProvider(new Settings(copies[0].env));
    const thread = await ask('echo-3');
    await thread.waitForText('Heard echo-3');
    const bots = (await computers.running()).filter((id) => id.startsWith('bot-'));
    expect(bots).toHaveLength(1);

    const leaving = await copyAtTheDoor();
    await leaving.stop();
    expect(await computers.running()).toContain(bots[0]);
    await playground.waitForOverview(({ connections }) => connections === 1);
    await (await ask('echo-4')).waitForText('Heard echo-4');

    await copies.find((copy) => copy !== leaving)!.stop();
    expect(await computers.running()).toEqual([]);
  }));
