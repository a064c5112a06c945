import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Instance } from '../support/instance.js';
import { branchOn, exportOf, FOOTER_REQUEST, ThreadView } from '../support/job.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const QUIET = ['--prefer-offline', '--no-audit', '--no-fund'];
const SAMPLE = 'services/playground/sample/';

// `npm run` puts this checkout's tools on the PATH, where they would hide one that an install lacks.
const PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.endsWith('node_modules/.bin'))
  .join(':');

const run = async (cwd, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env: { ...process.env, PATH }, maxBuffer: 2 ** 26 })).stdout.trim();

const INSTALLS_MS = 1_800_000;

let scratch, packed, installed;

/** All start from a clone, so only what is committed counts. The folders' names are awkward on purpose. */
beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'adjutant-package-'));
  const [clone, origin, prefix, project] = ['clone', 'origin.git', '.global prefix', 'a project'].map((name) =>
    join(scratch, name),
  );
  await run(scratch, 'git', 'clone', '--quiet', '--bare', CHECKOUT, origin);

  async function fromTarball() {
    await run(scratch, 'git', 'clone', '--quiet', origin, clone);
    const [{ filename, files }] = JSON.parse(
      await run(clone, 'npm', 'pack', '--json', '--pack-destination', scratch, ...QUIET),
    );
    packed = files.map(({ path }) => path);
    await rm(clone, { recursive: true });
    await run(scratch, 'npm', 'install', '--global', '--prefix', prefix, join(scratch, filename), ...QUIET);
    return join(prefix, 'bin/adjutant');
  }

  async function fromGit() {
    await mkdir(project);
    await writeFile(join(project, 'package.json'), '{}');
    await run(project, 'npm', 'install', `git+file://${origin}`, ...QUIET);
    expect(existsSync(join(project, 'node_modules/@github/copilot-sdk'))).toBe(true);
    return join(project, 'node_modules/.bin/adjutant');
  }

  const installs = [fromTarball(), fromGit()];
  await Promise.allSettled(installs);
  const [tarball, git] = await Promise.all(installs);
  // On its own, because it takes three installs of npm's.
  const globalFromGit = join(scratch, 'from git');
  await run(scratch, 'npm', 'install', '--global', '--prefix', globalFromGit, `git+file://${origin}`, ...QUIET);
  installed = {
    'a git URL, installed globally,': join(globalFromGit, 'bin/adjutant'),
    'the tarball, installed globally,': tarball,
    'a git URL, hoisted into a project,': git,
  };
}, INSTALLS_MS);

afterAll(() => rm(scratch, { recursive: true, force: true }));

test("the tarball holds no sources, and no tests but the sample shop's", () => {
  expect(packed).toEqual(expect.arrayContaining(['LICENSE', 'slack-app/manifest.json', `${SAMPLE}test/shop.test.js`]));
  expect(packed).toEqual(expect.arrayContaining(['connections/jira/install.sh', 'connections/jira/SKILL.md']));
  const unwanted = /\.(spec|test)\.|(^|\/)test\/|\.(ts|map|tsbuildinfo)$/;
  expect(packed.filter((path) => !path.startsWith(SAMPLE) && unwanted.test(path))).toEqual([]);
});

async function expectWholePage({ playgroundUrl }) {
  const html = await (await fetch(playgroundUrl)).text();
  const paths = [...html.matchAll(/"(\/(?:assets|page|vendor)\/[^"]+)"/g)].map(([, path]) => path);
  expect(paths).toEqual(expect.arrayContaining(['/page/main.js', '/vendor/preact.js', '/assets/shell.css']));
  for (const path of paths) expect([path, (await fetch(playgroundUrl + path)).status]).toEqual([path, 200]);
}

async function expectScreenFiles({ url }) {
  const html = await (await fetch(`${url}/open`)).text();
  const paths = [...html.matchAll(/"(\/static\/[^"]+)"/g)].map(([, path]) => path);
  expect(paths).toEqual(expect.arrayContaining(['/static/vendor/novnc/core/rfb.js', '/static/shell.css']));
  for (const path of [...paths, '/static/browser/screen/main.js', '/static/screen.css']) {
    expect([path, (await fetch(url + path)).status]).toEqual([path, 200]);
  }
}

async function expectMainJob(instance) {
  const thread = await ThreadView.start(instance, FOOTER_REQUEST);
  const branch = branchOn(await thread.answerNextCard());
  await thread.answerNextCard();
  await thread.waitForStage('Done');

  const { branches, pulls } = await thread.playground.repo();
  const sha = branches[branch];
  expect(pulls).toMatchObject([{ draft: true, head: branch, sha }]);
  expect((await exportOf(instance)).tasks).toMatchObject([{ status: 'done', verdict: { result: 'pass', sha } }]);
  const shop = join(instance.home, 'playground/github/repos/acme/shop.git');
  expect(await run(shop, 'git', 'show', 'main:.gitignore')).toBe('build/');
}

test.each(['the tarball, installed globally,', 'a git URL, installed globally,', 'a git URL, hoisted into a project,'])(
  '%s runs the main job',
  async (how) => {
    const instance = await Instance.create({ env: { PATH } });
    instance.command = { program: installed[how], args: [], cwd: scratch };
    try {
      await instance.start();
      await expectWholePage(instance);
      await expectScreenFiles(instance);
      await expectMainJob(instance);
    } catch (error) {
      console.error(instance.logs());
      throw error;
    } finally {
      await instance.remove();
    }
  },
);
