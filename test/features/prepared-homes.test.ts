import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { exportOf, FOOTER_REQUEST } from '../support/job.js';
import { playScript } from '../support/model.js';
import { ALWAYS_PREPARE, preparing, STAMPING_SETUP } from '../support/prepared.js';
import { deleteInSlack } from '../support/projects.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

// Each test goes on from the prepared home that the one before it left.
const rig = useScripted(ALWAYS_PREPARE);
const { archives, commit, configure, engineerRuns, ...scenes } = preparing(rig);
let stamp;

test('a second engineer starts from a copy of what set-up made, with nothing of the first', async () => {
  stamp = await scenes.expectSecondJobToStartFromCopy();
});

test('an engineer pushes from a copy, and its verifier sets up by itself', async () => {
  let verifierSaw;
  rig.model.script = (request) => {
    if (!request.tools.includes('report_verdict')) return playScript(request);
    if (!request.results.length) return bash('echo "stamp $(cat ~/tools/stamp)."');
    verifierSaw = request.results[0];
    return playScript({ ...request, results: request.results.slice(1) });
  };
  const thread = await rig.ask(FOOTER_REQUEST);
  await thread.answerNextCard();
  await thread.answerNextCard();
  await thread.waitForText('the verifier passed its head');
  const { id } = (await exportOf(rig.instance)).tasks.at(-1);
  const engineers = join(rig.instance.home, 'computers', `engineer-${id}`, 'home/tools/stamp');
  expect(readFileSync(engineers, 'utf8')).toBe(`${stamp}\n`);
  expect(verifierSaw).toMatch(/stamp [\w-]{36}\./);
  expect(verifierSaw).not.toContain(stamp);
});

test('a damaged prepared home gives way to an ordinary set-up', async () => {
  stamp = await scenes.expectDamagedHomeToBeReplaced(stamp);
});

test('once the base has moved, an engineer sets up on its new commit', async () => {
  await commit('news.txt', 'The base has moved');
  const next = await engineerRuns('cat news.txt');
  expect(next.output).toContain('The base has moved');
  expect(next.stamp).not.toBe(stamp);
  expect(archives()).toHaveLength(1);
});

test('declaring a secret removes the prepared home, and no job leaves another', async () => {
  await configure(STAMPING_SETUP, { secrets: ['API_KEY'] });
  await until('the prepared home to go', () => !archives().length);
  expect((await engineerRuns()).steps).not.toContain('Prepared home');
  expect(archives()).toEqual([]);
});

test.each([
  ['left a process running', '(env -i setsid sleep 600 >/dev/null 2>&1 &)'],
  ['wrote outside the home', 'mkdir /tmp/uploads'],
  ["changed the clone's history", 'git tag built'],
  ["saved the job's key", 'echo "$HTTPS_PROXY" > ~/.proxy'],
])('a home is not kept if set-up %s', async (reason, command) => {
  await configure(`${STAMPING_SETUP} && ${command}`);
  expect((await engineerRuns()).steps).toContain(`Not kept. Set-up ${reason}`);
  expect(archives()).toEqual([]);
});

test('a home is not kept once its turn has called the model, whatever the worker offers', async () => {
  const callModel = `node -e 'http.get(process.env.HTTPS_PROXY + "/model/models", () => process.exit())'`;
  await configure(`${STAMPING_SETUP} && ${callModel}`);
  expect((await engineerRuns()).steps).not.toContain('Prepared home');
  expect(archives()).toEqual([]);
});

test("tools' scraps in /tmp are no obstacle, and deleting the project removes its prepared home", async () => {
  await configure(`${STAMPING_SETUP} && mkdir -p /tmp/node-compile-cache/v1 && rm "$(mktemp)"`);
  await engineerRuns();
  expect(archives()).toHaveLength(1);
  await deleteInSlack(rig.instance, 'shop');
  await until('the prepared home to go', () => !archives().length);
});
