import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { stopAllComputers } from '../../services/computers/src/index.js';
import { buildImage } from '../../services/computers/src/providers/docker/image/build.js';
import { DockerProvider } from '../../services/computers/src/providers/docker/docker-provider.js';
import { Providers } from '../../services/computers/src/providers/providers.js';
import { describeComputerContract } from '../support/computer-contract.js';
import { engine, objectsOf, removeObjectsOf } from '../support/engine.js';
import { listenForProbes, writeProbeProduct } from '../support/probes.js';
import { startServers } from '../support/servers.js';
import { until } from '../support/until.js';

const image = `adjutant-test-probe:${randomUUID()}`;
const settingsFor = (home: string, env = {}) =>
  new Settings({
    ...engine.env,
    ADJUTANT_BWRAP: process.env.ADJUTANT_BWRAP,
    ADJUTANT_HOME: home,
    ADJUTANT_COMPUTER_IMAGE: image,
    ...env,
  });

let servers, scratch;
const cleanUps = [];
beforeAll(async () => {
  servers = await startServers();
  scratch = await mkdtemp(join(tmpdir(), 'docker-'));
  const { root } = await writeProbeProduct(join(scratch, 'product'));
  await buildImage(settingsFor(scratch), { base: engine.base, root });
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(async () => {
  await removeObjectsOf(servers.home);
  await servers.stop();
  await engine.docker.getImage(image).remove();
  await rm(scratch, { recursive: true, force: true });
});

describeComputerContract(() => ({ servers, provider: () => new DockerProvider(settingsFor(servers.home)) }));

async function aHome(env = {}) {
  const home = await mkdtemp(join(scratch, 'home-'));
  const provider = new DockerProvider(settingsFor(home, env));
  const probes = await listenForProbes(home);
  cleanUps.push(() => removeObjectsOf(home), probes.close);
  const start = async (id = 'one') => {
    const credential = randomUUID();
    await provider.start(id, credential);
    return probes.next(credential);
  };
  const containerOf = (id = 'one') => engine.docker.getContainer(provider.objects.containerOf(id));
  return { home, provider, probes, start, containerOf };
}

test('the engine shows no credential, and mounts only the home and the gateway', async () => {
  const { home, start, containerOf } = await aHome();
  const probe = await start();
  const shown = await containerOf().inspect();
  expect(JSON.stringify(shown)).not.toContain(probe.credential);
  expect(shown.Mounts.map(({ Type, Destination, RW }) => [Type, Destination, RW]).sort()).toEqual([
    ['bind', '/run/gateway', false],
    ['volume', '/home/agent', true],
  ]);
  expect(shown.Mounts.find(({ Type }) => Type === 'bind').Source).toBe(join(home, 'gateway'));
  const { output } = await probe.sh(
    'cat /proc/1/comm; grep CapBnd /proc/self/status; df -m --output=size /dev/shm | tail -1; hostname -i',
  );
  expect(output).toMatch(/^docker-init\nCapBnd:\s0+\n *1024\n127.0.0.1$/);
});

test("with a volume for the gateway's socket, nothing of the host is mounted", async () => {
  const Name = `gateway-${randomUUID()}`;
  const { home, provider, start, containerOf } = await aHome({ ADJUTANT_GATEWAY_VOLUME: Name });
  await expect(start()).rejects.toThrow(`ADJUTANT_GATEWAY_VOLUME is ${Name}, but there is no such volume`);
  const DriverOpts = { type: 'none', o: 'bind', device: join(home, 'gateway') };
  await engine.docker.createVolume({ Name, DriverOpts, Labels: provider.objects.labelsOf('none', 'test') });
  expect(await (await start()).sh('echo here')).toEqual({ ok: true, output: 'here' });
  expect((await containerOf().inspect()).Mounts.map(({ Type }) => Type)).toEqual(['volume', 'volume']);
});

test('the limits hold, and the computer outlives meeting them', async () => {
  const { start } = await aHome({
    ADJUTANT_COMPUTER_MEBIBYTES: '256',
    ADJUTANT_COMPUTER_PROCESSES: '64',
    ADJUTANT_COMPUTER_CPUS: '0.25',
  });
  const probe = await start();
  const fill = (mebibytes) => probe.sh(`python3 -c 'b"x" * (${mebibytes} << 20)'; echo $?`);
  expect([(await fill(50)).output, (await fill(400)).output]).toEqual(['0', expect.stringMatching(/^137/)]);

  const spawn = `
import subprocess
children = []
try:
    while len(children) < 200: children.append(subprocess.Popen(["sleep", "600"]))
except BlockingIOError: print(len(children))
for child in children: child.kill(); child.wait()`;
  const started = Number((await probe.sh(`python3 -c '${spawn}'`)).output);
  expect(started).toBeGreaterThan(30);
  expect(started).toBeLessThan(64);

  const read = async (files) => (await probe.sh(`cd /sys/fs/cgroup; cat ${files} 2>/dev/null`)).output;
  expect(await read('cpu.max cpu/cpu.cfs_{quota,period}_us')).toMatch(/^25000\s100000$/);
  // Half a second of work at 25 ms a period. A busy machine only makes it more.
  const periods = async () => Number(/nr_periods (\d+)/.exec(await read('{,cpu/}cpu.stat'))[1]);
  const before = await periods();
  await probe.sh(`python3 -c 'import time\nwhile time.process_time() < 0.5: pass'`);
  expect((await periods()) - before).toBeGreaterThanOrEqual(17);
});

test('40 computers run at once, and stopped ones hold nothing but their homes', async () => {
  const { home, provider, start } = await aHome();
  const ids = Array.from({ length: 40 }, (_, index) => `many-${index}`);
  const probes = [];
  for (let at = 0; at < ids.length; at += 8) probes.push(...(await Promise.all(ids.slice(at, at + 8).map(start))));
  expect(await Promise.all(probes.map((probe) => probe.sh('ls -A ~; touch ~/mine')))).toEqual(
    ids.map(() => ({ ok: true, output: '' })),
  );
  expect((await provider.running()).sort()).toEqual(ids.toSorted());

  await stopAllComputers(settingsFor(home));
  expect((await (await start('many-7')).sh('ls ~')).output).toBe('mine');
  const { containers, volumes, networks } = await objectsOf(home);
  expect([containers.length, volumes.length, networks.length]).toEqual([1, 40, 0]);
  await Promise.all(ids.map((id) => provider.remove(id)));
  expect(await objectsOf(home)).toEqual({ containers: [], volumes: [], networks: [] });
});

test("a dead worker's last words outlast its container", async () => {
  const { provider, start } = await aHome();
  await (await start()).sh('touch ~/crash');
  await provider.start('one', 'key');
  await until('the worker to end', async () => !(await provider.isRunning('one')));
  await provider.stop('one');
  expect(await provider.lastWords('one')).toBe('Error: The probe was told to crash');
});

test('a start that fails names the cause and the fix, and leaves nothing', async () => {
  const { home, start } = await aHome({ ADJUTANT_COMPUTER_IMAGE: 'absent' });
  await expect(start()).rejects.toThrow('The image absent is missing. Run `adjutant computer build`.');
  expect(await objectsOf(home)).toEqual({ containers: [], volumes: [], networks: [] });
  const lost = await aHome({ DOCKER_HOST: `unix://${home}/none.sock` });
  await expect(lost.start()).rejects.toThrow(/^No Docker engine answers at unix:.*set DOCKER_HOST/);
});

describe('a sweep', () => {
  test("removes what is no computer's, and leaves homes, heirs and other Adjutants alone", async () => {
    const [ours, theirs] = [await aHome(), await aHome()];
    for (const id of ['on', 'dead', 'giver', 'forgotten']) await ours.start(id);
    await theirs.start('forgotten');
    await ours.containerOf('dead').kill();
    await ours.provider.handOver('giver', 'heir');
    await rm(join(ours.provider.objects.folder, 'forgotten.volume'));
    const before = await objectsOf(theirs.home);

    await ours.provider.sweep();
    const { containers, volumes } = await objectsOf(ours.home);
    expect(containers).toEqual([ours.provider.objects.containerOf('on')]);
    expect(volumes.map((name) => name.split('-')[2]).sort()).toEqual(['dead', 'giver', 'on']);
    expect(await objectsOf(theirs.home)).toEqual(before);
    expect(await theirs.provider.running()).toEqual(['forgotten']);
  });

  test('and a removal both fail while a volume is in use, and work when tried again', async () => {
    const { home, provider, start } = await aHome();
    for (const id of ['removed', 'forgotten']) await start(id);
    await rm(join(provider.objects.folder, 'forgotten.volume'));
    const Binds = (await objectsOf(home)).volumes.map((name) => `${name}:/${name}`);
    const Labels = provider.objects.labelsOf('none', 'test');
    const backup = await engine.docker.createContainer({ Image: image, Labels, HostConfig: { Binds } });
    await expect(provider.remove('removed')).rejects.toThrow('volume is in use');
    await expect(provider.sweep()).rejects.toThrow('volume is in use');
    await backup.remove();
    await provider.remove('removed');
    await provider.sweep();
    expect(await objectsOf(home)).toEqual({ containers: [], volumes: [], networks: [] });
  });
});

test('a new computer is on Docker when the engine and the image are there, and then keeps its provider', async () => {
  const home = await mkdtemp(join(scratch, 'home-'));
  const providers = (env = {}) => new Providers(settingsFor(home, { ADJUTANT_COMPUTERS: '', ...env }));
  cleanUps.push(
    () => removeObjectsOf(home),
    () => stopAllComputers(settingsFor(home)),
  );
  const noEngine = { DOCKER_HOST: `unix://${home}/none.sock` };
  await providers().start('first', 'key');
  await providers({ ADJUTANT_COMPUTER_IMAGE: 'absent' }).start('no-image', 'key');
  await providers(noEngine).start('no-engine', 'key');

  await expect(providers(noEngine).start('first', 'key')).rejects.toThrow('No Docker engine answers');
  await expect(providers(noEngine).remove('first')).rejects.toThrow('No Docker engine answers');
  await providers({ ADJUTANT_COMPUTERS: 'sandbox' }).start('first', 'key');
  await providers({ ADJUTANT_COMPUTERS: 'docker' }).start('no-image', 'key');
  await providers().handOver('no-engine', 'heir');
  const names = await Promise.all(['first', 'no-image', 'heir', 'new'].map((id) => providers().nameFor(id)));
  expect(names).toEqual(['docker', 'sandbox', 'sandbox', 'docker']);
  expect([(await providers().running()).sort(), await providers().docker.running()]).toEqual([
    ['first', 'no-image'],
    ['first'],
  ]);
});
