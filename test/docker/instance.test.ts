import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, request as send } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { packageRoot } from '#platform';
import { DockerObjects } from '../../services/computers/src/providers/docker/objects.js';
import { command } from '../support/access.js';
import { connectInSlack, startTickets, TICKETS_TOKEN } from '../support/connection.js';
import { engine, objectsOf, removeObjectsOf } from '../support/engine.js';
import { expectOneLine, Instance } from '../support/instance.js';
import { branchOn, exportOf, FOOTER_REQUEST, ThreadView } from '../support/job.js';
import { deleteInSlack } from '../support/projects.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

const scratch = mkdtempSync(join(tmpdir(), 'docker-'));
const repo = `adjutant-test-${randomUUID()}`;
const NOTHING = { containers: [], volumes: [], networks: [] };

// Passes every call on to the engine, and can hold back its answer to a start.
let startsAnswered: Promise<unknown> = Promise.resolve();
const relay = createServer((request, response) => {
  const { method, url: path, headers } = request;
  const onward = send({ socketPath: engine.host.replace('unix://', ''), method, path, headers }, async (answer) => {
    if (/\/start\b/.test(path!)) await startsAnswered;
    // An attach has no body until its container starts, and its caller waits for the head before starting it.
    response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
    answer.pipe(response);
  });
  request.pipe(onward.on('error', () => response.destroy()));
});
const openRelay = () => once(relay.listen(join(scratch, 'engine.sock')), 'listening');

beforeAll(async () => {
  await openRelay();
  await engine.docker.getImage(engine.image).tag({ repo });
});
afterAll(async () => {
  await rig.instance.stop();
  await removeObjectsOf(rig.instance.home);
});
const tickets = await startTickets();
afterAll(tickets.stop);
// No provider is named, so it is chosen.
const rig = useScripted({
  ...tickets.env,
  ADJUTANT_COMPUTERS: '',
  DOCKER_HOST: `unix://${scratch}/engine.sock`,
  ADJUTANT_COMPUTER_IMAGE: repo,
});
afterAll(async () => {
  relay.close().closeAllConnections();
  await engine.docker.getImage(repo).remove({ force: true });
  rmSync(scratch, { recursive: true });
});

const objects = () => objectsOf(rig.instance.home);
const adaRuns = async (command) => (await rig.makeCalls([bash(command)]))[0];

/** Builds with the command of a copy of the package, installed beside its dependencies, whose worker is changed so. */
async function buildInstalled(change: (messages: string) => string) {
  const modules = join(mkdtempSync(join(scratch, 'project-')), 'node_modules');
  const root = join(modules, 'adjutant');
  mkdirSync(root, { recursive: true });
  const { dependencies } = JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8'));
  for (const name of new Set(Object.keys(dependencies).map((dependency) => dependency.split('/')[0]))) {
    symlinkSync(join(packageRoot(), 'node_modules', name), join(modules, name));
  }
  for (const part of ['package.json', 'dist', 'docker'])
    cpSync(join(packageRoot(), part), join(root, part), { recursive: true });
  const messages = join(root, 'dist/libs/worker-protocol/src/messages.js');
  writeFileSync(messages, change(readFileSync(messages, 'utf8')));
  const usual = rig.instance.command;
  rig.instance.command = { program: process.execPath, args: [join(root, 'dist/services/cli/src/main.js')] };
  return rig.instance.cli('computer', 'build', '--base', engine.base).finally(() => (rig.instance.command = usual));
}

test('a worker that says hello before the engine has answered the start stays online', async () => {
  let answer;
  startsAnswered = new Promise((resolve) => (answer = resolve));
  expect(await adaRuns('cat /proc/1/comm; touch /tmp/first; echo kept >~/note').finally(answer)).toContain(
    'docker-init',
  );
  expect(await adaRuns('ls /tmp')).toContain('first');
});

test('the main job runs on Docker, and deleting the project leaves nothing of it', async () => {
  const before = await objects();
  const thread = await ThreadView.start(rig.instance, FOOTER_REQUEST);
  const branch = branchOn(await thread.answerNextCard());
  await thread.answerNextCard();
  await thread.waitForStage('Done');
  await thread.waitForText('the verifier passed its head');
  const { branches, pulls } = await rig.playground.repo();
  const sha = branches[branch];
  expect(pulls).toMatchObject([{ draft: true, head: branch, sha }]);
  expect((await exportOf(rig.instance)).tasks).toMatchObject([{ status: 'done', verdict: { result: 'pass', sha } }]);

  // The coordinator's and the engineer's stay, and the verifier's goes.
  await until('the verifier to go', async () => (await objects()).volumes.length === before.volumes.length + 2);
  await (await ThreadView.start(rig.instance, FOOTER_REQUEST)).nextCard();
  await deleteInSlack(rig.instance, 'shop');
  await until("the project's computers to go", async () => (await objects()).volumes.length === before.volumes.length);
  expect(await objects()).toEqual(before);
});

test("a connection's tool is installed and runs, and its token is gone with the turn", async () => {
  // The pattern does not hold the token itself, since the session's file keeps each command.
  const pattern = TICKETS_TOKEN.replace('-', '[-]');
  const holders = bash(`grep -rlsa -D skip '${pattern}' /dev/shm /tmp ~ /proc/[0-9]*/environ | wc -l`);
  await connectInSlack(rig.playground, 'Tickets', { Address: tickets.url, Token: TICKETS_TOKEN });
  expect(await rig.makeCalls([command('tickets issue list'), holders])).toEqual([
    expect.stringContaining('T-1 Broken footer'),
    expect.stringMatching(/^1\n/),
  ]);
  expect(await rig.makeCalls([holders])).toEqual([expect.stringMatching(/^0\n/)]);
});

describe('a new image', () => {
  test('is taken with the home, once the running turn has ended', async () => {
    expect(await rig.instance.cli('computer', 'update')).toContain('No computer runs an older image');
    expect(await buildInstalled((code) => `${code}\n// A later release\n`)).toContain(
      'move the 1 computer still on an older image',
    );

    const turn = adaRuns('touch /tmp/begun; echo begun');
    let finish;
    const [script, finishing] = [rig.model.script, new Promise((resolve) => (finish = resolve))];
    rig.model.script = async (request) =>
      request.results.length ? finishing.then(() => script(request)) : script(request);
    await until('the turn to be under way', () =>
      rig.model.requests.some(({ results }) => results.join().includes('begun')),
    );

    expect(await rig.instance.cli('computer', 'update', '--no-wait')).toMatch(/Moved 0 computers[^]*Still in use/);
    const update = rig.instance.cli('computer', 'update');
    finish();
    expect(await turn).toContain('begun');
    await update;
    expect(await adaRuns('cat ~/note; ls /tmp/begun; grep -r "A later" /opt/adjutant/dist')).toMatch(
      /^(?=[^]*kept)(?=[^]*No such file)(?=[^]*A later release)/,
    );
  });

  test('whose worker is too old is named by the turn and by the doctor, with the fix', async () => {
    await buildInstalled((code) => code.replace(/PROTOCOL = \d+/, 'PROTOCOL = 1'));
    expect(await rig.instance.cli('computer', 'update')).toContain('Moved 1 computer to');
    const { text } = await (await rig.ask('Hello')).waitForText('too old for this turn');
    expect(text).toContain('adjutant computer build');
    const { stdout } = await rig.instance.attempt(['doctor']);
    expect(stdout).toMatch(/was not built by this version[^]*adjutant computer build/);

    await rig.instance.cli('computer', 'build', '--base', engine.base);
    await rig.instance.cli('computer', 'update');
    expect(await adaRuns('cat ~/note')).toContain('kept');
  });

  test("holds the worker, and none of the services' code or packages", async () => {
    const listed = await adaRuns('cd /opt/adjutant; echo dist/* dist/libs/* node_modules/*');
    expect(listed).toMatch(/dist\/libs dist\/worker dist\/libs\/worker-protocol node_modules\/@github /);
    expect(listed).not.toMatch(/nestjs|nats|typeorm|jest|dockerode/);
  });
});

test('the doctor checks the engine, the image and a turn', async () => {
  const { checks } = JSON.parse(await rig.instance.cli('doctor', '--json'));
  const passed = checks.filter(({ status }) => status === 'passed');
  expect(passed.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['Docker engine', 'Docker image', 'Model turn']),
  );
  expect(passed.map(({ detail }) => detail)).toContain('a docker computer started');
});

test('while the engine is away a turn says so, and afterwards the home is still there', async () => {
  await adaRuns('true');
  await engine.docker.getContainer((await objects()).containers[0]!).kill();
  await until('the death to be noticed', async () => !(await objects()).containers.length);
  relay.close().closeAllConnections();
  await (await rig.ask('Hello')).waitForText('No Docker engine answers');
  await openRelay();
  expect(await adaRuns('cat ~/note')).toContain('kept');
});

test('a backup holds the homes, and its restore gets volumes of its own on the same engine', async () => {
  await adaRuns('mkdir ~/locked; echo hidden >~/locked/note; chmod 0 ~/locked; head -c 20M /dev/urandom >~/large');
  const [sum] = /[0-9a-f]{64}/.exec(await adaRuns('sha256sum ~/large'))!;
  const file = join(scratch, 'adjutant.tar');
  expect(JSON.parse(await rig.instance.cli('backup', file, '--json')).warnings).toEqual([]);
  await adaRuns('echo later >~/later');

  const original = rig.instance;
  const copy = await Instance.create({ env: { ...rig.model.env, ...engine.env } });
  try {
    expectOneLine(await copy.attempt(['restore', file], { ADJUTANT_COMPUTER_IMAGE: 'absent' }), 'computer build');
    await copy.cli('restore', file);
    await copy.start();
    rig.instance = copy;
    const seen = await adaRuns(
      'chmod 700 ~/locked; echo more >>~/locked/note; cat ~/locked/note ~/later; sha256sum ~/large',
    );
    expect(seen).toMatch(new RegExp(`^(?=[^]*hidden\\nmore)(?=[^]*No such file)(?=[^]*${sum})`));
  } finally {
    rig.instance = original;
    await copy.stop();
    await removeObjectsOf(copy.home);
    await copy.remove();
  }
  expect(await adaRuns('cat ~/later')).toContain('later\n');
});

test('an exit stops the computers, and the next start clears leftovers', async () => {
  const { volumes } = await objects();
  expect((await rig.instance.stop())!.code).toBe(0);
  expect(await objects()).toEqual({ ...NOTHING, volumes });

  const ours = new DockerObjects(rig.instance.home);
  await engine.docker.createVolume({ Name: `${repo}-leftover`, Labels: ours.labelsOf('gone', 'home') });
  await engine.docker.createContainer({
    name: ours.containerOf('gone'),
    Image: repo,
    Labels: ours.labelsOf('gone', 'computer'),
  });
  await rig.instance.start();
  await until('the leftovers to go', async () => (await objects()).volumes.length === volumes.length);
  expect(await objects()).toEqual({ ...NOTHING, volumes });
  expect(await adaRuns('cat ~/note')).toContain('kept');
});
