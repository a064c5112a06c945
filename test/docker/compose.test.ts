import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Agent, fetch as fetchWith } from 'undici';
import { LABELS } from '../../services/computers/src/providers/docker/objects.js';
import { engine } from '../support/engine.js';
import { startTestPlayground, type TestPlayground } from '../support/playground.js';
import { bash } from '../support/scripted.js';
import { createApp } from '../support/setup.js';
import { enterCode } from '../support/sign-in.js';
import { until } from '../support/until.js';
import { dial, linkFromHome } from '../support/watching.js';
import { prepareDeployment } from './compose/deployment.js';

// One deployment follows docs/deploy.md from the first build to an upgrade, so the tests run in order.
let outside: TestPlayground;
let team: Awaited<ReturnType<typeof prepareDeployment>>;
let ca: string, homeLabel: string;

beforeAll(async () => {
  outside = await startTestPlayground({
    script: ({ prompt, results }) =>
      results.length ? { text: `Result: ${results[0]}` } : bash(/Run: (.*)/.exec(prompt)?.[1] ?? 'true'),
  });
  team = await prepareDeployment(outside);
  await team.makeImages();
  await team.compose('build');
}, 600_000);

afterAll(async () => {
  try {
    await team?.compose('stop');
    for (const { Name } of homeLabel ? (await objects(homeLabel)).volumes : []) {
      await engine.docker.getVolume(Name).remove();
    }
  } finally {
    await team?.remove();
    await outside?.close();
  }
  expect(await objects(projectLabel())).toEqual({ containers: [], volumes: [], networks: [] });
});

const projectLabel = () => `com.docker.compose.project=${team.project}`;
const run = (...args: string[]) => team.compose('run', '--rm', '-T', 'adjutant', ...args);
const exec = (...args: string[]) => team.compose('exec', '-T', 'adjutant', ...args);
const visit = (url: string, init = {}) => fetchWith(url, { ...init, dispatcher: new Agent({ connect: { ca } }) });

/** Caddy is healthy before it has issued its certificate. */
const health = () => until('a certificate', () => visit(`${team.url}/healthz`).catch(() => undefined));

async function objects(label: string) {
  const filters = { label: [label] };
  return {
    containers: await engine.docker.listContainers({ all: true, filters }),
    volumes: (await engine.docker.listVolumes({ filters })).Volumes ?? [],
    networks: await engine.docker.listNetworks({ filters }),
  };
}

async function botRuns(command: string, meanwhile = async () => {}) {
  const { ts } = await outside.client.say('ada', 'dm-ada', `Run: ${command}`);
  await meanwhile();
  const isAnswer = ({ thread_ts, text }) => thread_ts === ts && text.includes('exit code');
  return (await outside.client.waitForMessage('dm-ada', isAnswer)).text;
}

test.each(['NATS_PASSWORD', 'POSTGRES_PASSWORD', 'ADJUTANT_DOMAIN', 'DOCKER_GID'])(
  'without %s nothing starts',
  async (name) => {
    const { code, stderr } = await team.attempt(['up', '--detach'], { [name]: '' });
    expect(code).not.toBe(0);
    expect(stderr).toContain(`${name} is missing a value: set it in docker/.env`);
    expect((await objects(projectLabel())).containers).toEqual([]);
  },
);

test('before setup it refuses to start, and no playground takes the place of Slack', async () => {
  const { code, stderr } = await team.attempt(['run', '--rm', '-T', 'adjutant']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('Slack and GitHub are not set up') });
});

test("setup and the computers' build work in containers of their own", async () => {
  const setup = team.converse('run', '--rm', '-T', 'adjutant', 'setup', '--public-url', team.url);
  const { ADJUTANT_SLACK_BOT_TOKEN: bot, ADJUTANT_SLACK_APP_TOKEN: app } = outside.environment.slack;
  setup.type(`${bot} ${app}`);
  const register = async () =>
    setup.type((await createApp(decodeURIComponent(await setup.see(/data:text\/html,(\S+)\n/)))).address);
  await register();
  await register();
  const settingsPage = await setup.see(/Tick Enable Device Flow and save, at (\S+)\n/);
  await fetch(settingsPage, { method: 'POST', body: new URLSearchParams({ deviceFlow: 'on' }) });
  setup.type();
  await fetch(await setup.see(/not installed\.\n.* at (\S+)\n/), { method: 'POST' });
  setup.type();
  expect(await setup.endInput()).toEqual({ code: 0, output: expect.stringContaining('Adjutant is set up') });

  expect(await run('computer', 'build', '--base', engine.base)).toContain('Built ');
});

test('it comes up healthy behind TLS, and only the proxy publishes ports', async () => {
  await team.compose('up', '--detach', '--wait');
  ca = await team.compose('exec', '-T', 'proxy', 'cat', '/data/caddy/pki/authorities/local/root.crt');
  expect(await (await health()).json()).toEqual({ ready: true, unready: [] });

  const { containers } = await objects(projectLabel());
  const publishing = containers.filter(({ Ports }) => Ports.some(({ PublicPort }) => PublicPort));
  expect(publishing.map(({ Labels }) => Labels['com.docker.compose.service'])).toEqual(['proxy']);
  const redirect = ['--silent', '--header', 'Host: localhost', '--write-out', '%{redirect_url}', 'http://proxy/open'];
  expect(await exec('curl', ...redirect)).toBe(`${team.url}/open`);
  const nats = JSON.parse(await team.compose('exec', '-T', 'nats', 'wget', '-qO-', 'http://127.0.0.1:8222/varz'));
  expect(nats).toMatchObject({ auth_required: true, jetstream: { config: { sync_always: true } } });
});

test("a bot answers from a Docker computer, which mounts only its home and the gateway's volume", async () => {
  const answer = await botRuns(
    'echo kept-$((6 * 7)) | tee ~/note',
    async () => void (await enterCode(outside.client, 'ada')),
  );
  homeLabel = `${LABELS.home}=${(await exec('cat', '/var/lib/adjutant/computers/.docker/home-id')).trim()}`;
  expect(answer).toContain('kept-42');
  const [{ Mounts }] = (await objects(homeLabel)).containers;
  expect(Mounts.map(({ Type }) => Type)).toEqual(['volume', 'volume']);
  expect(Mounts).toContainEqual(expect.objectContaining({ Name: `${team.project}_gateway`, RW: false }));
});

test('status and doctor see the running instance, from its container or from another', async () => {
  const status = { processes: [{ name: 'services' }], parked: 0, turns: { limit: 10 } };
  expect(JSON.parse(await exec('adjutant', 'status', '--json'))).toMatchObject(status);
  expect(JSON.parse(await run('status', '--json'))).toMatchObject(status);

  const { checks } = JSON.parse(await run('doctor', '--json'));
  expect(checks.filter(({ status }) => status !== 'passed')).toMatchObject([{ name: 'Slack events' }]);
  expect(checks.map(({ name }) => name)).toEqual(expect.arrayContaining(['Services', 'Docker image', 'Model turn']));
  expect(await exec('ls', '/var/lib/adjutant/gateway')).toBe('gateway.sock\n');
});

test('computer update moves a running computer to a new image', async () => {
  const changed = await engine.docker.createContainer({ Image: team.variables.ADJUTANT_COMPUTER_IMAGE });
  await changed.commit({ repo: team.variables.ADJUTANT_COMPUTER_IMAGE }).finally(() => changed.remove());
  expect(await run('computer', 'update')).toContain('Moved 1 computer');
  expect(await botRuns('cat ~/note')).toContain('kept-42');
});

// After the update, which would wait for a computer whose screen was just watched.
test("the screen's socket passes through the proxy, for its own origin only", async () => {
  const link = new URL(await linkFromHome(outside.client, 'ada'));
  expect(link.origin).toBe(team.url);
  const opened = await visit(link.href, {
    method: 'POST',
    headers: { origin: team.url, 'content-type': 'application/json' },
    body: JSON.stringify({ token: link.hash.slice(1) }),
  });
  const address = `${team.url}${(await opened.json()).path}/screen`;
  const [cookie] = opened.headers.get('set-cookie').split(';');
  expect((await dial(address, { cookie, origin: 'https://elsewhere.test' }, { ca })).status).toBe(403);
  const line = await dial(address, { cookie }, { ca });
  expect(line.status).toBe(101);
  await until("the screen's greeting", () => line.bytes);
  line.socket.close();
  await once(line.socket, 'close');
});

test('it stops cleanly, and after down and up the same CA, sign-in and home are there', async () => {
  await team.compose('stop');
  const { containers } = await objects(projectLabel());
  expect(containers.map(({ Status }) => Status)).toEqual(Array(4).fill(expect.stringContaining('Exited (0)')));
  expect((await objects(homeLabel)).containers).toEqual([]);
  await team.compose('down');

  await team.compose('up', '--detach', '--wait');
  expect((await health()).status).toBe(200);
  expect(await botRuns('cat ~/note')).toContain('kept-42');
});
