import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { packageRoot } from '#platform';
import { readConnections } from '../../services/connectors/src/connections/catalogue.js';
import { install } from '../../worker/src/connections/install.js';
import { until } from '../support/until.js';

let root: string;
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), 'installs-'))));
afterEach(() => rmSync(root, { recursive: true, force: true }));

function write(path: string, text: string) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text, { mode: 0o755 });
}
const run = (cli) =>
  install(cli, root, { env: { PATH: `${root}/path:${process.env.PATH}` }, signal: new AbortController().signal });

const ARCH = process.arch === 'x64' ? 'amd64' : process.arch;

test.each([
  ['jira', `acli_1.3.22-stable_linux_${ARCH}/acli`, 'https://acli.atlassian.com/linux/1.3.22-stable/acli_'],
  ['harness', 'harness', 'https://github.com/harness/cli/releases/download/v3.6.2/harness-core_3.6.2_linux_'],
  ['dynatrace', 'dtctl', 'https://github.com/dynatrace-oss/dtctl/releases/download/v0.36.0/dtctl_0.36.0_linux_'],
])("%s's step takes only the release that it pins", async (name, member, url) => {
  const cli = { name, title: name, ...readConnections({}).find((one) => one.name === name)!.cli! };
  // This curl dials nobody: it hands over an archive that is laid out like the vendor's.
  write(`release/${member}`, '#!/bin/sh\necho "ran $1"');
  write('path/curl', `#!/bin/sh\nwhile [ "$1" != --output ]; do shift; done\ntar -czf "$2" -C ${root}/release .`);
  await expect(run(cli)).rejects.toThrow(`The checksum of ${url}`);

  const sum = new RegExp(`${ARCH}\\) sum=(\\w{64})`).exec(cli.install)![1];
  write('path/sha256sum', `#!/bin/sh\necho ${sum} -`);
  expect(execFileSync(join(await run(cli), cli.command), ['version'], { encoding: 'utf8' })).toBe('ran version\n');
});

test('turns that need a tool at once install it once, and a changed step replaces it', async () => {
  const cli = { name: 'tool', title: 'Tool', command: 'tool', install: `echo x >>${root}/count; touch "$BIN/tool"` };
  const [bin, same] = await Promise.all([run(cli), run(cli)]);
  expect([same, readFileSync(join(root, 'count'), 'utf8')]).toEqual([bin, 'x\n']);

  await expect(run({ ...cli, install: 'true' })).rejects.toThrow("Tool's install step left no tool in $BIN");
  await run({ ...cli, install: 'touch "$BIN/tool"' });
  expect(readdirSync(join(root, '.adjutant/connections/tool'))).toHaveLength(1);
});

test('a worker that starts wipes what a killed one left', async () => {
  write('adjutant-connections/turn/bin/acli', 'a wrapper');
  const worker = spawn(process.execPath, [join(packageRoot(), 'dist/worker/src/main.js')], {
    stdio: 'ignore',
    env: {
      ...{ HOME: root, TMPDIR: root, PATH: process.env.PATH },
      ...{ ADJUTANT_SOCKET: join(root, 'no.sock'), ADJUTANT_CREDENTIAL_FILE: join(root, 'credential') },
    },
  });
  const ended = once(worker, 'exit');
  try {
    await until('the wipe', () => !existsSync(join(root, 'adjutant-connections')));
  } finally {
    worker.kill('SIGKILL');
    await ended;
  }
});
