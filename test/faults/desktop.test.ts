import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { isAlive } from '#platform';
import { entriesOf } from '../../services/cli/src/programs/program.js';
import { Disk } from '../../services/computers/src/providers/sandbox/disk.js';
import { livingKeeper } from '../../services/computers/src/providers/sandbox/keeper.js';
import { LOOK, REACH_LOOPBACK, useLoginSite } from '../support/desktop.js';
import { bash, useScripted } from '../support/scripted.js';

const rig = useScripted(REACH_LOOPBACK);
const site = useLoginSite(rig);

test('a login made just before a stop is there after it', async () => {
  await site.logIn();
  await rig.instance.stop();
  await rig.instance.start();
  await site.expectLogin();
});

test('after a kill, stale locks keep neither the screen nor the browser from starting', async () => {
  const computers = join(rig.instance.home, 'computers');
  const disk = new Disk(
    computers,
    entriesOf(computers).find((name) => name.startsWith('bot-')),
  );
  const keeper = livingKeeper(disk);
  process.kill(-keeper.pid, 'SIGKILL');
  await rig.instance.until('the end of the computer', () => !isAlive(keeper));
  expect(entriesOf(join(disk.home, '.config/chromium'))).toContain('SingletonLock');

  expect(await rig.makeCalls([LOOK])).toEqual([expect.stringContaining('The screenshot follows')]);
  await site.expectLogin();
});

test('a desktop that dies comes back', async () => {
  const find = bash('grep -lx Xtigervnc /proc/[0-9]*/comm');
  const kill = ([, found]) => {
    const [, pid] = /proc\/(\d+)/.exec(found);
    return bash(`kill -9 ${pid} && echo killed; while [ -e /proc/${pid} ]; do sleep 0.05; done`);
  };
  const [, , killed, seen] = await rig.makeCalls([LOOK, find, kill, LOOK]);
  expect(killed).toContain('killed');
  expect(seen).toContain('The screenshot follows');
});
