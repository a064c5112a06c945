import { execFileSync } from 'node:child_process';
import { randomUUID, X509Certificate } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { CheckStack, DeleteProject, FindTask, ListTasks, seatOf, StopComputer } from '#contracts';
import { SetupSteps, startServices } from '#eventing';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { settingsWith } from '../../services/cli/src/home/with-servers.js';
import { DockerObjects } from '../../services/computers/src/providers/docker/objects.js';
import { engine, objectsOf, removeObjectsOf } from '../support/engine.js';
import { FOOTER_REQUEST } from '../support/job.js';
import { playScript } from '../support/model.js';
import { contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';
import { makeBaseImages, MIRROR } from './stacks/base-images.js';
import { startRegistry } from './stacks/registry.js';

const folder = mkdtempSync(join(tmpdir(), 'adjutant-stacks-'));
const env = {
  ...engine.env,
  ADJUTANT_HOLD_SECONDS: '0',
  ADJUTANT_IMAGE_MIRROR: MIRROR,
  ADJUTANT_PRIVATE_HOSTS: '127.0.0.2',
  ADJUTANT_TEMPLATES: join(folder, 'templates'),
  ADJUTANT_CA_FILE: join(folder, 'ca.pem'),
};
const ENDLESS = `endless-${randomUUID()}`;
const BUILD_MS = 240_000;
let registry, unlisted, services, engineer;

function write(files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

const slowTemplate = (laterStages: string) => `
title: Slow
description: A step that waits to be told how to end.
services: { migrate: { description: Waits. }, later: { description: Never runs. }, last: { description: Nor this. } }
stages: [{ name: Migrate, run: [migrate] }, ${laterStages}]`;

beforeAll(async () => {
  [registry, unlisted] = await Promise.all([startRegistry('127.0.0.2'), startRegistry('127.0.0.3')]);
  write({
    'ca.pem': rootCertificates[0],
    'templates/slow/template.yaml': slowTemplate('{ name: Later, run: [later] }, { name: Last, run: [last] }'),
    'templates/slow/compose.yaml': `
services:
  migrate:
    image: node:20-bookworm-slim
    command: [sh, -c, 'echo migrating; until [ -e /tmp/end ]; do sleep 0.1; done; echo no such column >&2; exit 3']
    volumes: ['scratch:/scratch']
  later: { image: 'node:20-bookworm-slim', command: ['true'] }
  last: { image: 'node:20-bookworm-slim', command: ['true'] }
volumes: { scratch: {} }`,
    'templates/endless/template.yaml': `
title: Endless
description: A build that never ends.
services: { app: { description: Never built. } }
stages: [{ name: App, run: [app] }]`,
    'templates/endless/compose.yaml': 'services: { app: { build: app } }',
    'templates/endless/app/Dockerfile': `FROM node:20-bookworm-slim\nRUN while sleep 0.1; do echo ${ENDLESS} $(date +%N); done`,
  });
  await makeBaseImages(registry.url);
});
afterAll(async () => {
  await services?.close();
  await rig.instance?.stop();
  registry?.stop();
  unlisted?.stop();
  rmSync(folder, { recursive: true });
  if (!rig.instance) return;
  await removeObjectsOf(rig.instance.home);
  const reference = [`adjutant-${new DockerObjects(rig.instance.home).homeId}-stack-*`];
  for (const { RepoTags } of await engine.docker.listImages({ filters: { reference } })) {
    for (const tag of RepoTags) await engine.docker.getImage(tag).remove();
  }
});
const rig = useScripted(env);
beforeAll(async () => {
  const settings = settingsWith(runningOn(rig.instance.home).servers);
  services = await startServices({ settings, services: {}, passive: true });
});
beforeEach(() => {
  rig.model.script = (request) =>
    request.tools.includes('create_pull_request') && !request.tools.includes('send_to_project')
      ? engineer(request)
      : playScript(request);
});

const commit = (path, content, repo = 'acme/shop', branch = 'main') =>
  rig.playground.post('/github/commits', { user: 'ada', repo, branch, path, content });

/** Hands the project a task, and gives ways to look at its engineer. */
async function startJob() {
  const before = (await services.send(new ListTasks({}))).map(({ id }) => id);
  const thread = await rig.ask(FOOTER_REQUEST);
  const { id, projectId, number } = await until('a task', async () =>
    (await services.send(new ListTasks({}))).find((task) => !before.includes(task.id)),
  );
  const job = async () => (await services.send(new FindTask({ id }))).jobs[0];
  const { jobId } = await until('its job', job);
  const computerId = seatOf(id, { kind: 'engineer', jobId });
  const steps = async () => services.get(SetupSteps).ofJob(projectId, await job());
  const objects = () => objectsOf(rig.instance.home, computerId);
  const container = async (service) => {
    const name = (await objects()).containers.find((candidate) => candidate.endsWith(`-${service}`));
    return name && engine.docker.getContainer(name);
  };
  const reaches = (status) =>
    until(
      `the job to be ${status}`,
      async () => {
        const now = await job();
        if (now.reason && now.status !== status) throw new Error(now.reason);
        return now.status === status && now;
      },
      BUILD_MS,
    );
  const hasOnlyItsHome = () =>
    until('the stack to go', async () => {
      const { containers, volumes } = await objects();
      return !containers.length && volumes.length === 1;
    });
  return { thread, projectId, number, jobId, computerId, steps, container, reaches, hasOnlyItsHome };
}

const RECORDS = 'curl -sS localhost:3000/records';
const PUSH = "git commit -q --allow-empty -m 'Some work' && git push -u origin HEAD";
const namesIn = (output) => [...output.matchAll(/"name":"([\w-]+)"/g)].map(([, name]) => name);
const statesOf = (steps) => steps.map(({ name, state }) => `${name} ${state}`);
const SEEDED = ['alpha', 'bravo', 'charlie'];

let first, second;

test('two stacks stand side by side on the same ports, each with its own data', async () => {
  await commit(
    'adjutant.project.yaml',
    'template: node-postgres\ncommands: { setup: curl -sS localhost:3000/records }',
  );
  const [added, seen] = [[], []];
  engineer = async ({ results }) => {
    if (!results.length) return bash(`${RECORDS} -d '{"name":"${randomUUID()}"}'`);
    if (results.length === 1) {
      added.push(...namesIn(results[0]));
      await until('both to have written', () => added.length === 2, BUILD_MS);
      return bash(RECORDS);
    }
    seen.push({ own: namesIn(results[0]), all: namesIn(results[1]) });
    return bash(PUSH);
  };
  [first, second] = [await startJob(), await startJob()];
  await Promise.all([first.reaches('waiting'), second.reaches('waiting')]);

  expect(seen).toHaveLength(2);
  for (const { own, all } of seen) expect(all).toEqual([...SEEDED, ...own]);
  expect(registry.requests).toContain('/pg/package.tgz');
  const steps = await first.steps();
  expect(statesOf(steps)).toEqual(
    ['Build', 'Database', 'Seed', 'API', 'Clone', 'Check out', 'Setup'].map((name) => `${name} passed`),
  );
  expect(steps.every(({ startedAt, endedAt }) => startedAt <= endedAt)).toBe(true);
  expect(steps[2].log).toContain('INSERT 0 3');
  expect(namesIn(steps[6].log)).toEqual(SEEDED);

  const computer = await (await first.container(first.computerId)).inspect();
  const { HostConfig, Mounts } = await (await first.container('postgres')).inspect();
  expect(HostConfig).toMatchObject({
    NetworkMode: `container:${computer.Id}`,
    CapDrop: ['ALL'],
    Memory: 512 * 2 ** 20,
    PidsLimit: 512,
  });
  expect(Mounts).toMatchObject([{ Type: 'volume', Destination: '/var/lib/postgresql/data' }]);
});

test('a stack goes when its computer stops or dies, and comes back from the same images when its job resumes', async () => {
  await services.send(new StopComputer(first.computerId, { reason: 'It waited too long.' }, randomUUID()));
  await (await second.container(second.computerId)).kill();
  await Promise.all([first.hasOnlyItsHome(), second.hasOnlyItsHome()]);

  let listed;
  engineer = ({ results }) => (([listed] = results), listed ? { text: 'Done.' } : bash(RECORDS));
  await first.thread.answerNextCard('Decline');
  await first.reaches('finished');
  expect(namesIn(listed)).toEqual(SEEDED);
  expect((await first.steps())[0].log).toContain('api is already built');
  await first.hasOnlyItsHome();
});

test('a stage shows live, starts over after a crash of the services, and blocks the job when it fails', async () => {
  await commit('adjutant.project.yaml', 'template: slow');
  engineer = () => ({ status: 400, message: 'The agent started.' });
  const job = await startJob();
  const migrating = (since = '') =>
    until('the stage and its log', async () => {
      const [, stage] = await job.steps();
      return stage?.log.includes('migrating') && stage.startedAt > since && stage;
    });
  const { startedAt } = await migrating();
  await job.thread.waitForText('setting up: *Migrate* (step 2 of 6)');

  // A stage that the template has lost meanwhile must not be waited for.
  write({ 'templates/slow/template.yaml': slowTemplate('{ name: Later, run: [later, last] }') });
  await rig.instance.killAndAwaitRestart('services');
  await migrating(startedAt);
  const touch = await (await job.container('migrate')).exec({ Cmd: ['touch', '/tmp/end'] });
  // Left unread, its connection would keep jest from ending.
  (await touch.start({ Detach: true })).resume();
  await job.reaches('blocked');
  const card = contentOf(await job.thread.waitForText('was blocked'));
  expect(card).toMatch(/Migrate.* failed: migrate ended with exit code 3[^]*no such column/);
  expect(statesOf(await job.steps())).toEqual([
    'Build passed',
    'Migrate failed',
    ...['Later', 'Clone', 'Check out'].map((name) => `${name} skipped`),
  ]);
  await job.hasOnlyItsHome();

  const [transcript] = await rig.makeCalls([{ tool: 'worker_transcript', input: { task: job.number } }], (text) =>
    rig.ask(`<@adjutant> ${text}`, 'shop'),
  );
  expect(transcript).toMatch(/stack Build: passed[^]*stack Migrate: failed[^]*no such column[^]*setup Clone: skipped/);
});

const REPORT_ON_BUILD = `
const { networkInterfaces } = require('os'), { readFileSync, writeFileSync } = require('fs');
const unlisted = require('child_process').execSync('curl -s ' + process.argv[2]).toString();
const ca = readFileSync(process.env.NODE_EXTRA_CA_CERTS, 'utf8');
writeFileSync('build.json', JSON.stringify({ env: process.env, networks: Object.keys(networkInterfaces()), unlisted, ca }));`;

test("a service is built from a repo's ref, with no token and no more reach than a computer", async () => {
  const serve = (version) =>
    `require('http').createServer((_, r) => r.end(JSON.stringify({ version: '${version}', ...require('./build.json') }))).listen(3000)`;
  const scripts = { build: `node report.js ${unlisted.url}`, start: 'node server.js' };
  write({
    'api/package.json': JSON.stringify({ scripts }),
    'api/report.js': REPORT_ON_BUILD,
    'api/server.js': serve('main'),
    'api/Dockerfile': 'FROM not-this-one',
  });
  const git = "git init -q -b main && git add . && git -c user.name=Ada -c user.email=a@b.invalid commit -qm 'An API'";
  execFileSync('sh', ['-c', git], { cwd: join(folder, 'api') });
  await rig.playground.post('/github/repos', { repo: 'acme/api', from: join(folder, 'api') });
  await commit('server.js', serve('next'), 'acme/api', 'next');
  await commit('adjutant.project.yaml', 'template: node-postgres\nservices: { api: { repo: acme/api, ref: next } }');
  let output;
  engineer = ({ results }) => (([output] = results), output ? { text: 'Done.' } : bash('curl -sS localhost:3000'));
  await (await startJob()).reaches('finished');

  const report = JSON.parse(/^\{.*\}/m.exec(output)[0]);
  expect(report).toMatchObject({ version: 'next', networks: ['lo'], env: { HTTPS_PROXY: 'http://127.0.0.1:3128' } });
  expect(new X509Certificate(report.ca).raw).toEqual(new X509Certificate(rootCertificates[0]).raw);
  expect(JSON.stringify(report.env)).not.toMatch(/ghs_|[0-9a-f]{64}/);
  expect(report.unlisted).toContain('private address');
  expect(unlisted.requests).toEqual([]);
});

test('a repo that the member cannot read blocks the job, although its image is there', async () => {
  const check = (ref) => {
    const stack = { template: 'node-postgres', services: { api: { repo: 'acme/api', ref } } };
    return services.send(new CheckStack({ stack, personId: 'ada' }));
  };
  await check('next');
  await expect(check('nope')).rejects.toThrow('services.api: acme/api has no branch, tag or commit nope.');
  await rig.playground.post('/github/access', { repo: 'acme/api', hiddenFrom: ['ada'] });
  await expect(check('next')).rejects.toThrow(/^services\.api: .*acme\/api/);
  expect((await (await startJob()).reaches('blocked')).reason).toMatch(/"Build" failed: api: .*acme\/api/);
});

test("the project's own service is left to its agent, and a project deleted during a build leaves nothing", async () => {
  await commit('adjutant.project.yaml', 'template: node-postgres\nservice: api');
  let told;
  engineer = ({ messages }) => ((told = messages[0].content), bash(PUSH));
  const job = await startJob();
  await job.reaches('waiting');
  expect(told).toMatch(/postgres at postgres:\/\/app:app@localhost:5432\/app[^]*This repo is the service api/);
  expect(await job.container('postgres')).toBeDefined();
  expect(await job.container('api')).toBeUndefined();

  await commit('adjutant.project.yaml', 'template: endless');
  const building = await startJob();
  const isBuilding = async () =>
    (await engine.docker.listContainers()).some(({ Command }) => Command.includes(ENDLESS));
  await until('the build', isBuilding, BUILD_MS);

  await services.send(new DeleteProject({ projectId: job.projectId, by: 'ada' }));
  await until("only ada's bot to be left", async () =>
    Object.values(await objectsOf(rig.instance.home))
      .flat()
      .every((name) => name.includes('-bot-')),
  );
  await until('the build to end', async () => !(await isBuilding()));
  for (const { jobId, projectId } of [job, building]) {
    const ended = { jobId, status: 'stopped', runIds: [] };
    await until('the steps to be purged', async () => !(await services.get(SetupSteps).ofJob(projectId, ended)).length);
  }
});
