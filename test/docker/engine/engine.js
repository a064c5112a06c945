import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Docker from 'dockerode';
import { causeIn, isRoot } from '#platform';
import { findEngine } from './programs.js';

const START_MS = 120_000;

/** The engine's own /run and /opt, since it and containerd write there whatever they are told. */
const INSIDE =
  'mount -t tmpfs run /run && mount -t tmpfs opt /opt && ip link set lo up && exec dockerd --config-file "$0"';

/**
 * Runs the engine in network, mount and process namespaces of its own until its input closes, which also happens when
 * the tests are killed. Ending those namespaces ends every container, mount, bridge and firewall rule.
 */
const KEEPER = `
  exec 3<&0
  unshare --net --mount --pid --fork --kill-child --mount-proc sh -c '${INSIDE}' "$0/daemon.json" &
  engine=$!
  { read -r _ <&3; kill -KILL $(cat /proc/$engine/task/$engine/children); } &
  watcher=$!
  wait $engine
  kill $watcher 2>/dev/null
  for group in /sys/fs/cgroup/"$1" /sys/fs/cgroup/*/"$1"; do [ -d "$group" ] && find "$group" -depth -type d -delete; done
  rm -rf --one-file-system "$0"`;

export async function startEngine(cache) {
  if (!isRoot()) {
    throw new Error(
      'The Docker tests start an engine of their own, which needs root. Run them as root, or set ADJUTANT_TEST_ENGINE.',
    );
  }
  const { root, env } = await findEngine(cache);
  const folder = await mkdtemp(join(tmpdir(), 'adjutant-engine-'));
  const socketPath = join(folder, 'docker.sock');
  await writeFile(join(folder, 'daemon.json'), JSON.stringify(configuration(folder, socketPath)));
  await linkPrograms(root, join(folder, 'bin'));
  const log = openSync(join(folder, 'engine.log'), 'w+');
  const keeper = spawn('sh', ['-c', KEEPER, folder, basename(folder)], {
    env: { ...env, PATH: `${join(folder, 'bin')}:${env.PATH}` },
    stdio: ['pipe', log, log],
    detached: true,
  });
  const ended = once(keeper, 'exit');
  const stop = async () => {
    keeper.stdin.destroy();
    await ended;
    if (existsSync(folder)) throw new Error(`The engine left ${folder} behind`);
  };

  const docker = new Docker({ socketPath, host: undefined, timeout: START_MS });
  for (const deadline = Date.now() + START_MS; !(await docker.ping().catch(() => false)); await sleep(100)) {
    if (keeper.exitCode === null && Date.now() < deadline) continue;
    await stop();
    throw new Error(
      `The Docker engine did not start: ${causeIn(readFileSync(`/proc/self/fd/${log}`, 'utf8').split('\n'))}`,
    );
  }
  return { host: `unix://${socketPath}`, stop };
}

const configuration = (folder, socketPath) => ({
  hosts: [`unix://${socketPath}`],
  'data-root': join(folder, 'data'),
  'deprecated-key-path': join(folder, 'key.json'),
  'cgroup-parent': `/${basename(folder)}`,
  'exec-opts': ['native.cgroupdriver=cgroupfs'],
  'log-level': 'warn',
});

/** The links that installing the packages would have made. */
async function linkPrograms(root, bin) {
  await mkdir(bin);
  await symlink(join(root, 'usr/bin/tini-static'), join(bin, 'docker-init'));
  const sbin = join(root, 'usr/sbin');
  for (const name of readdirSync(sbin).filter((program) => /^ip6?tables-legacy/.test(program))) {
    await symlink(join(sbin, name), join(bin, name.replace('-legacy', '')));
  }
}
