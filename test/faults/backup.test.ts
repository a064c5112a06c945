import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { expectOneLine, Instance } from '../support/instance.js';
import { branchOn, exportOf, FOOTER_REQUEST, ThreadView } from '../support/job.js';
import { untilQuiet } from '../support/quiet.js';
import { bash, useScripted } from '../support/scripted.js';
import { startServers } from '../support/servers.js';

const scratch = mkdtempSync(join(tmpdir(), 'backup-'));
const file = join(scratch, 'adjutant.tar');
const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });
const others: Instance[] = [];
afterAll(async () => {
  for (const instance of others) await instance.remove();
  rmSync(scratch, { recursive: true });
});

async function emptyHome(env = {}) {
  others.push(await Instance.create({ env: { ...rig.model.env, ...env } }));
  return others.at(-1)!;
}

test('a backup of a running instance restores elsewhere, and its waiting push goes on to Done', async () => {
  const outside = join(scratch, 'outside');
  writeFileSync(outside, 'of the host');
  await rig.makeCalls([bash(`echo kept >~/note; ln -s ${outside} ~/link; mkfifo ~/pipe; truncate -s 4G ~/holes`)]);
  const first = await rig.ask(FOOTER_REQUEST);
  const card = await first.nextCard();
  await untilQuiet(rig.instance);
  const { messages, warnings } = JSON.parse(await rig.instance.cli('backup', file, '--json'));
  expect(warnings).toEqual([]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const { tasks, handoffs, approvals } = await exportOf(rig.instance);

  const original = rig.instance;
  others.push(original);
  await original.stop();
  const { ADJUTANT_PORT, ADJUTANT_PLAYGROUND_PORT } = original.env;
  rig.instance = await emptyHome({ ADJUTANT_PORT, ADJUTANT_PLAYGROUND_PORT });
  expect(await rig.instance.cli('restore', file)).toContain(`Restored ${messages} stored messages`);
  const named = (rows) => rows.map(({ id, status, title }) => ({ id, status, title }));
  const restored = await exportOf(rig.instance);
  expect([restored.tasks, restored.handoffs, restored.approvals].map(named)).toEqual(
    [tasks, handoffs, approvals].map(named),
  );

  await rig.instance.start();
  await rig.playground.waitForApp();
  const thread = new ThreadView(rig.instance, first.channel, first.ts);
  expect((await thread.answerNextCard()).ts).toBe(card.ts);
  await thread.answerNextCard();
  await thread.waitForStage('Done');
  const { branches, pulls } = await rig.playground.repo();
  expect(pulls).toMatchObject([{ draft: true, sha: branches[branchOn(card)] }]);
  expect((await rig.playground.get('/github/log')).pushes).toHaveLength(1);
  const [seen] = await rig.makeCalls([
    bash('exec 2>&1; echo more >>~/note && cat ~/note; readlink ~/link; cat ~/link'),
  ]);
  expect(seen).toContain(`kept\nmore\n${outside}`);
  expect(seen).not.toContain('of the host');
  expect(await rig.instance.cli('verify')).toContain('The log is whole');
});

test('a stopped home and its restore onto servers of your own export the same, and a second restore is refused', async () => {
  await rig.instance.stop();
  await rig.instance.cli('backup', file);
  const servers = await startServers();
  try {
    const own = { NATS_URL: servers.natsUrl, DATABASE_URL: servers.databaseUrl };
    const copy = await emptyHome(own);
    await copy.cli('restore', file);
    expect(await exportOf(copy)).toEqual(await exportOf(rig.instance));
    expectOneLine(await copy.attempt(['restore', file]), 'is not empty');
    expectOneLine(await (await emptyHome(own)).attempt(['restore', file]), 'already holds a log');
  } finally {
    await servers.stop();
  }
});

test('a file that is cut short, changed or no backup is refused before anything is written', async () => {
  const whole = readFileSync(file);
  const instance = await emptyHome();
  const restoring = (bytes) => {
    writeFileSync(join(scratch, 'bad.tar'), bytes);
    return instance.attempt(['restore', join(scratch, 'bad.tar')]);
  };
  const later = Buffer.from(whole.toString('latin1').replace('"format": 1', '"format": 2'), 'latin1');
  expectOneLine(await restoring(whole.subarray(0, whole.length / 2)), 'is no whole backup');
  expectOneLine(await restoring(Buffer.from(whole).fill(0, 512, 516)), 'is damaged');
  expectOneLine(await restoring('words'.repeat(1000)), 'is no whole backup');
  expectOneLine(await restoring(later), 'a later version');
  expectOneLine(await instance.attempt(['restore', join(scratch, 'none.tar')]), 'cannot be read (ENOENT)');
  expectOneLine(await rig.instance.attempt(['backup', join(scratch, 'none', 'a.tar')]), 'there is no folder');
  expect(readdirSync(instance.home)).toEqual([]);
});

test('a restore that fails half way leaves a home that does not start', async () => {
  const instance = await emptyHome({ DATABASE_URL: `postgres://nobody@127.0.0.1:${rig.instance.env.ADJUTANT_PORT}/x` });
  expectOneLine(await instance.attempt(['restore', file]), 'Cannot connect to PostgreSQL');
  expect(existsSync(join(instance.home, 'secret.key'))).toBe(true);
  expectOneLine(await instance.attempt(['start'], { DATABASE_URL: '' }), 'has not finished');
});

test('verify names a message that was changed on disk, also in a restore of that log', async () => {
  const block = join(rig.instance.home, 'nats/jetstream/$G/streams/events/msgs/1.blk');
  const bytes = readFileSync(block);
  bytes.write('TASK', bytes.indexOf('"task.') + 1);
  writeFileSync(block, bytes);
  const found = await rig.instance.attempt(['verify']);
  expect(found).toMatchObject({ code: 1, stderr: expect.stringContaining('the stored data is damaged') });
  expect(found.stdout).toMatch(
    /^Message \d+ is missing\nMessage \d+ of events\.task\.\S+ has version 2, where 1 was due\n$/,
  );

  expect(await rig.instance.cli('backup', file)).toContain('The log has lost 1 of its messages');
  const copy = await emptyHome();
  await copy.cli('restore', file);
  expect(await copy.attempt(['verify'])).toEqual(found);
});

test('verify notices a log that is gone, which would otherwise look new', async () => {
  rmSync(join(rig.instance.home, 'nats/jetstream/$G/streams/events'), { recursive: true });
  const { code, stdout } = await rig.instance.attempt(['verify']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/The log ends at message 0, but the \S+ projections had reached \d+/);
});
