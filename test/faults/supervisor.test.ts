import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { FileTask, FindProject } from '#contracts';
import { startServices } from '#eventing';
import { isAlive, Settings } from '#platform';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import { expectOneLine, Instance, startInstance } from '../support/instance.js';
import { untilQuiet } from '../support/quiet.js';

const CHILDREN = ['nats', 'postgres', 'playground', 'services'];

describe('an instance on a long home with spaces, inside a private folder', () => {
  let parent: string;
  let adjutant: Instance;
  let exported: string;
  const record = () => runningOn(adjutant.home)!;

  beforeAll(async () => {
    parent = await mkdtemp(join(tmpdir(), 'adjutant-'));
    adjutant = await startInstance({ env: { ADJUTANT_HOME: join(parent, `my home ${'x'.repeat(120)}`) } });
  });

  afterAll(async () => {
    await adjutant?.remove();
    await rm(parent, { recursive: true });
  });

  test('prints the address of the playground once it is healthy', async () => {
    expect(adjutant.output.stdout).toContain(adjutant.playgroundUrl);
    expect(await adjutant.isHealthy()).toBe(true);
  });

  test('status names the processes, none of which has a password on its command line', async () => {
    await untilQuiet(adjutant);
    const status = JSON.parse(await adjutant.cli('status', '--json'));
    expect(status).toMatchObject({
      processes: CHILDREN.map((name) => ({ name, pid: adjutant.pidOf(name) })),
      lag: 0,
      parked: 0,
    });

    const commandLines = CHILDREN.map((name) => readFileSync(`/proc/${adjutant.pidOf(name)}/cmdline`, 'utf8')).join();
    for (const url of Object.values(record().servers!)) expect(commandLines).not.toContain(new URL(url).password);
  });

  test('a second start is refused, and the first goes on', async () => {
    const ports = { ADJUTANT_PORT: String(await freePort()), ADJUTANT_PLAYGROUND_PORT: String(await freePort()) };
    expectOneLine(await adjutant.attempt(['start'], ports), `already running on ${adjutant.home}`);
    expect(await adjutant.isHealthy()).toBe(true);
  });

  test('export gives every task of the seeded project, and the same after a rebuild', async () => {
    const client = await startServices({
      settings: new Settings({ NATS_URL: record().servers!.natsUrl }),
      services: {},
    });
    const project = await client.send(new FindProject({ channel: 'shop' }));
    expect(project).toMatchObject({ name: 'shop', repo: 'acme/shop' });
    const titles = Array.from({ length: 12 }, (_, index) => `Task ${index + 1}`);
    const filing = { projectId: project!.id, requester: 'ada', conversationId: 'planning', detail: 'Some day.' };
    for (const [index, title] of titles.entries())
      await client.send(new FileTask({ ...filing, taskId: `t${index}`, title }));
    await client.close();
    // Each task is still to learn where its card is.
    await untilQuiet(adjutant);

    exported = await adjutant.cli('export', '--json');
    expect(JSON.parse(exported)).toMatchObject({
      tasks: titles.map((title, index) => ({ number: index + 1, title, status: 'open' })),
      handoffs: [],
      approvals: [],
    });
    await adjutant.cli('rebuild');
    expect(await adjutant.cli('export', '--json')).toBe(exported);
  });

  test.each(CHILDREN)('%s comes back after kill -9', async (name) => {
    const before = adjutant.pidOf(name);
    await adjutant.killAndAwaitRestart(name);
    expect(adjutant.pidOf(name)).not.toBe(before);
  });

  test('a killed supervisor is no obstacle to the next start', async () => {
    const { processes } = record();
    await adjutant.stop('SIGKILL');
    await adjutant.start();
    expect(processes.filter(isAlive)).toEqual([]);
  });

  test('SIGTERM stops everything', async () => {
    const { processes } = record();
    expect(await adjutant.stop()).toMatchObject({ code: 0 });
    expect(processes.filter(isAlive)).toEqual([]);
    expectOneLine(await adjutant.attempt(['status']), 'not running');
  });

  test('while it is stopped, rebuild brings back a deleted database', async () => {
    await rm(join(adjutant.home, 'postgres'), { recursive: true });
    expect(await adjutant.cli('rebuild')).toMatch(/^Rebuilt the projections from \d+ stored messages/);
    expect(await adjutant.cli('export', '--json')).toBe(exported);
    expect(existsSync(join(adjutant.home, 'postgres/data/postmaster.pid'))).toBe(false);
  });
});
