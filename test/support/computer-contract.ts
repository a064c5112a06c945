import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { ComputerProvider } from '../../services/computers/src/providers/provider.js';
import { listenForProbes, processesNaming, type Probe } from './probes.js';
import type { Servers } from './servers.js';

interface Subject {
  servers: Servers;
  /** A new provider on the servers' home, whose computers run the probe. */
  provider(): ComputerProvider;
}

const dial = (target: object) =>
  `node -e 'net.connect(${JSON.stringify(target)}, () => process.exit(0)).on("error", (e) => { console.log(e.code); process.exit(1) })'`;

/** What every provider of computers must do. Where a stand-in runs them, its walls would prove nothing of the provider. */
export function describeComputerContract(subject: () => Subject, { hasRealWalls = true } = {}) {
  const wall = hasRealWalls ? test : () => undefined;
  describe('the contract of a provider', () => {
    let provider: ComputerProvider, home: string, probes: Awaited<ReturnType<typeof listenForProbes>>, ada: Probe;
    const start = async (id: string) => {
      const credential = randomUUID();
      await provider.start(id, credential);
      return probes.next(credential);
    };
    const outputOf = async (probe: Probe, command: string) => {
      const { ok, output } = await probe.sh(command);
      if (!ok) throw new Error(`${command} failed: ${output}`);
      return output;
    };

    beforeAll(async () => {
      provider = subject().provider();
      home = subject().servers.home;
      probes = await listenForProbes(home);
      ada = await start('ada');
    });
    afterAll(async () => {
      for (const id of await provider.running()) await provider.remove(id);
      await probes.close();
    });

    test('the worker has a cleared environment, and its credential is on no command line', async () => {
      const names = await outputOf(ada, `tr '\\0' '\\n' </proc/$PPID/environ | cut -d= -f1 | grep -v PWD | sort`);
      expect(names.split('\n')).toEqual(['ADJUTANT_CREDENTIAL_FILE', 'ADJUTANT_SOCKET', 'HOME', 'LANG', 'PATH']);
      expect(processesNaming(ada.credential)).toEqual([]);
    });

    wall('its user has a name and no privileges, and is not root on the host', async () => {
      expect(await outputOf(ada, 'id')).toBe('uid=1000(agent) gid=1000(agent) groups=1000(agent)');
      expect(await outputOf(ada, 'cat /proc/self/status')).toMatch(/CapPrm:\s0+\nCapEff:\s0+\n[^]*NoNewPrivs:\s1/);
      const marker = randomUUID();
      await outputOf(
        ada,
        `(exec -a ${marker} sleep 600) &>/dev/null & until grep -q ^${marker} /proc/$!/cmdline; do :; done`,
      );
      const [pid] = processesNaming(marker);
      expect(await readFile(`/proc/${pid}/status`, 'utf8')).toMatch(/^Uid:(\s[1-9]\d*){4}$/m);
    });

    wall('it has limits that it cannot raise', async () => {
      const cgroup = '/sys/fs/cgroup/{,pids/}pids.max';
      const limits = (await ada.sh(`ulimit -Hu; cat ${cgroup} 2>/dev/null`)).output.split('\n');
      expect(Math.min(...limits.map(Number).filter(Boolean))).toBeLessThanOrEqual(4096);
      await ada.sh(`ulimit -u unlimited; echo max | tee ${cgroup}`);
      const raised = await ada.sh(`ulimit -u unlimited 2>/dev/null; ulimit -Hu; cat ${cgroup} 2>/dev/null`);
      expect(raised.output.split('\n')).toEqual(limits);
    });

    wall('it cannot read the data folder', async () => {
      await writeFile(join(home, 'open-secret'), 'secret', { mode: 0o644 });
      expect((await ada.sh(`ls ${home}`)).output).toContain('No such file');
      expect(await outputOf(ada, 'cat "${ADJUTANT_SOCKET%/*}/../open-secret" 2>&1; true')).toContain('No such file');
    });

    wall('it sees none of the files, processes or ports of another computer', async () => {
      const [ben, marker] = [await start('ben'), randomUUID()];
      const serve = `node -e 'net.createServer().listen(4567)' ${marker} &>/dev/null &`;
      await outputOf(ben, `touch ~/bens /tmp/bens /dev/shm/bens; ${serve} until ${dial({ port: 4567 })}; do :; done`);
      const look = `find / -name bens -not -path '/usr/*' \\( -type f -print \\) -o \\( -path /usr -o -path /proc \\) -prune 2>/dev/null | wc -l`;
      expect([await outputOf(ben, look), await outputOf(ada, look)]).toEqual(['3', '0']);
      const seen = `grep -la '${marker.slice(0, -1)}[${marker.at(-1)}]' /proc/[0-9]*/cmdline`;
      expect([(await ben.sh(seen)).output, (await ada.sh(seen)).output]).toEqual([
        expect.stringMatching(/cmdline/),
        '',
      ]);
      expect((await ada.sh(dial({ host: '127.0.0.1', port: 4567 }))).output).toBe('ECONNREFUSED');
    });

    wall("it cannot reach NATS, PostgreSQL or the host's sockets, and has no network", async () => {
      const { natsUrl, databaseUrl } = subject().servers;
      for (const url of [natsUrl, databaseUrl]) {
        const target = { host: '127.0.0.1', port: Number(new URL(url).port) };
        expect((await ada.sh(dial(target))).output).toBe('ECONNREFUSED');
      }
      for (const path of [join(home, 'host.sock'), `\0adjutant-${randomUUID()}`]) {
        const server = createServer().listen(path);
        await once(server, 'listening');
        const { output } = await ada.sh(dial({ path }));
        server.close();
        expect(output).toMatch(/^(ENOENT|ECONNREFUSED)$/);
      }
      expect(await outputOf(ada, `node -p 'Object.keys(os.networkInterfaces()).join()'`)).toBe('lo');
    });

    wall("it cannot write the product's files, the system's or the gateway's", async () => {
      const worker = await outputOf(ada, `tr '\\0' '\\n' </proc/$PPID/cmdline | tail -1`);
      const paths = [worker, worker.replace(/dist.*/, 'node_modules/x'), '/usr/x', '/etc/passwd', '/x', '/dev/x'];
      for (const path of [...paths, '$(command -v node)', '${ADJUTANT_SOCKET%/*}/x', '$ADJUTANT_CREDENTIAL_FILE']) {
        expect((await ada.sh(`touch ${path}`)).output).toMatch(/Read-only file system|Permission denied/);
      }
    });

    test('git, node and its own loopback work', async () => {
      const commit = 'git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m First';
      expect(await outputOf(ada, `git init -q repo && cd repo && ${commit} && git log --format=%s`)).toBe('First');
      expect(await outputOf(ada, 'node -v')).toBe(process.version);
      const get = `fetch("http://localhost:4568").then((r) => r.text()).then(console.log).then(process.exit)`;
      const serve = `http.createServer((_, res) => res.end("pong")).listen(4568, () => ${get})`;
      expect(await outputOf(ada, `node -e '${serve}'`)).toBe('pong');
    });

    test('a stop ends every process, and only the home lasts', async () => {
      const [first, marker] = [await start('lasting'), randomUUID()];
      const daemon = `setsid -f bash -c 'trap "" TERM HUP INT; touch /tmp/up; sleep 600; true' ${marker} &>/dev/null`;
      await outputOf(first, `echo kept >~/note; ${daemon}; until [ -e /tmp/up ]; do :; done; chmod 0 ~`);
      expect(processesNaming(marker)).not.toEqual([]);
      await provider.stop('lasting');
      expect(processesNaming(marker)).toEqual([]);
      expect(await provider.isRunning('lasting')).toBe(false);
      expect(await outputOf(await start('lasting'), 'cat ~/note; ls -A /tmp')).toBe('kept');
    });

    test('a second start replaces the first', async () => {
      const [first, marker] = [await start('twice'), randomUUID()];
      await outputOf(first, `setsid -f bash -c 'sleep 600; true' ${marker} &>/dev/null`);
      await start('twice');
      expect(processesNaming(marker)).toEqual([]);
    });

    test('another provider on the same home adopts it', async () => {
      await start('adopted');
      const heir = subject().provider();
      expect(await heir.running()).toContain('adopted');
      await heir.stop('adopted');
      expect(await provider.running()).not.toContain('adopted');
    });

    test('a removal deletes locked and deep folders, and follows no link', async () => {
      const outside = join(home, 'outside');
      await mkdir(outside);
      await writeFile(join(outside, 'file'), 'safe');
      await chmod(outside, 0o500);
      const deep = `for i in {1..30}; do mkdir ${'d'.repeat(200)} && cd d*; done`;
      const lock = `mkdir -p a/b && ln -s ${outside} a/b/link && ln -s ${outside} link && chmod 0 a/b && chmod 500 a`;
      await outputOf(await start('doomed'), `${lock} && touch $'\\xff' && ${deep}`);
      await provider.remove('doomed');
      expect(await provider.isRunning('doomed')).toBe(false);
      expect((await stat(outside)).mode & 0o777).toBe(0o500);
      expect(await readFile(join(outside, 'file'), 'utf8')).toBe('safe');
      await chmod(outside, 0o700);
      expect(await outputOf(await start('doomed'), 'ls -A ~')).toBe('');
    });

    test('a hand-over moves the home once, and never replaces one', async () => {
      await outputOf(await start('giver'), 'echo given >~/note');
      await provider.handOver('giver', 'heir');
      await provider.handOver('giver', 'heir');
      expect(await provider.isRunning('giver')).toBe(false);
      await provider.remove('giver');
      expect(await outputOf(await start('giver'), 'ls -A ~; echo other >~/note')).toBe('');
      await provider.handOver('giver', 'heir');
      expect(await outputOf(await start('heir'), 'cat ~/note')).toBe('given');
    });

    test('stopping or removing one that never was changes nothing', async () => {
      await provider.stop('unknown');
      await provider.remove('unknown');
      expect(await provider.isRunning('unknown')).toBe(false);
    });
  });
}
