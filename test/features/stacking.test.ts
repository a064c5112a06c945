import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { DispatchJob, LinkPullRequest, ReadPullRequest } from '#contracts';
import { Buckets, Context } from '#eventing';
import { leftOutIn } from '#worker-protocol';
import { footingOf, readFooting } from '../../services/gateway/src/bases/footing.js';
import { engineerInstructions } from '../../services/gateway/src/briefs/instructions.js';
import { setupSteps } from '../../services/gateway/src/briefs/setup-steps.js';
import { Mirrors } from '../../services/gateway/src/git/mirrors.js';
import { createPullRequest } from '../../services/gateway/src/pull-requests/index.js';
import { RepoViews } from '../../services/gateway/src/repo/repo-views.js';
import { withExam } from '../../services/gateway/src/verifiers/exam.js';
import { reportVerdict } from '../../services/gateway/src/verifiers/report-verdict.js';
import { runStep } from '../../worker/src/turn/setup.js';
import { aTurn } from '../support/examples.js';
import { startGitGateway } from '../support/git-gateway.js';
import { PlaygroundClient } from '../support/playground.js';

const repo = 'acme/shop';
const PNG = Buffer.from('89504e470d0a1a0a0000000d4948445249454e44ae426082', 'hex');
const CONFIG = { commands: {} };

let world, hub, context;
beforeAll(async () => {
  world = await startGitGateway();
  hub = new PlaygroundClient(world.github.origin).github;
  const views = new RepoViews(world.get(Buckets), world.get(Mirrors), world.get(Context));
  context = { ...world.get(Context), get: (token) => (token === RepoViews ? views : world.get(token)) };
});
afterAll(() => world?.stop());

const startStep = (stepId, bases) =>
  world.startJob('engineer', { step: { planId: 'plan', planNumber: 1, stepId, bases } });

/** A step that is done, with its pull request. */
async function finished(stepId, files, on) {
  const { task } = await world.startJob();
  const { branch } = task;
  let sha;
  for (const [path, text] of Object.entries(files))
    ({ sha } = await hub.commit('ben', branch, path, text, { from: on?.branch }));
  const { number } = await hub.openPull('ben', branch, { base: on?.branch });
  const { url } = await world.send(new ReadPullRequest({ repo, number }));
  await world.send(new LinkPullRequest(task.id, { number, url, sha }));
  return { stepId, taskId: task.id, branch, sha, pullRequest: number, verified: true };
}

/** Runs a new engineer's set-up steps as its worker does. */
async function setUp(task, { dir, turn }) {
  const job = { jobId: randomUUID(), requester: 'ada' };
  const footing = await footingOf(task, job, context);
  const settings = [
    [`url.${world.urlOf('')}.insteadOf`, 'https://github.com/'],
    [`http.${world.urlOf('')}.extraHeader`, `x-turn: ${turn.id}`],
    ['user.name', 'Adjutant'],
    ['user.email', 'adjutant@noreply.invalid'],
  ];
  const env = {
    ...{ PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' },
    GIT_CONFIG_PARAMETERS: settings.map(([name, value]) => `'${name}'='${value}'`).join(' '),
  };
  const leftOut = [];
  for (const { command } of setupSteps(task, job, CONFIG, footing)) {
    const ran = await runStep(command, { cwd: dir, env, limitSeconds: 110, signal: new AbortController().signal });
    expect(ran).toEqual({ output: expect.any(String) });
    leftOut.push(...leftOutIn(ran.output));
  }
  return { leftOut, instructions: engineerInstructions(task, job, CONFIG, footing) };
}

async function begin(stepId, bases) {
  const job = await startStep(stepId, bases);
  const folder = await world.folderFor(job.turn);
  return { ...job, ...folder, ...(await setUp(job.task, folder)) };
}

async function answered(turn, asking, { verdict, meanwhile } = {}) {
  const card = await Promise.race([
    world.pendingCard(turn),
    asking.then((said) => Promise.reject(new Error(JSON.stringify(said)))),
  ]);
  await meanwhile?.();
  await world.answer(card, verdict);
  return { ...card.action, said: await asking };
}

const push = ({ turn, tryGit, task }, options) =>
  answered(turn, tryGit('push', '--force', world.urlOf(), `HEAD:refs/heads/${task.branch}`), options);
const ask = ({ turn }, input = {}) =>
  createPullRequest.run({ title: 'A step', body: 'Its words.', ...input }, { ...context, turn, callId: randomUUID() });
const pullOf = async ({ reload }) =>
  world.send(new ReadPullRequest({ repo, number: (await reload()).pullRequest.number }));
const pathsOf = ({ files }) => files.map(({ path }) => path);
const merge = (base, method, deleteBranch) => hub.merge('ada', base.pullRequest, method, { deleteBranch });

async function verifierOf({ task }) {
  const jobId = randomUUID();
  await world.send(new DispatchJob({ taskId: task.id, jobId, kind: 'verifier', requester: 'ada' }));
  const turn = aTurn({ agent: { kind: 'verifier', projectId: 'shop', taskId: task.id, jobId, resumed: false } });
  const conditions = [{ number: 1, met: true, evidence: 'I ran it.' }];
  const caller = () => ({
    ...context,
    turn,
    callId: randomUUID(),
    part: { files: [{ bytes: PNG.toString('base64') }] },
  });
  return {
    prompt: await withExam(turn, 'Check it.', context),
    report: (result) =>
      reportVerdict.run({ result, summary: 'Seen.', conditions, screenshots: ['seen.png'] }, caller()),
  };
}

test('a step that joins two branches starts at their verified commits, and is shown and judged by its own change', async () => {
  const root = await finished('root', { 'root.js': 'root\n' });
  const left = await finished('left', { 'left.js': 'left\n', 'test/left.test.js': 'left\n' }, root);
  const right = await finished('right', { 'right.js': 'right\n', 'test/right.test.js': 'right\n' }, root);
  await hub.commit('ben', left.branch, 'unchecked.js', 'later\n');

  const step = await begin('join', [left, right]);
  expect(step.leftOut).toEqual([]);
  expect(await step.git('log', '-1', '--format=%P')).toBe(`${left.sha} ${right.sha}`);
  expect(await step.git('branch', '--show-current')).toBe(step.task.branch);
  expect(step.instructions).toContain(
    `step left: ${left.sha.slice(0, 7)}, from pull request #${left.pullRequest}. Its branch has moved on`,
  );

  const own = await step.commit({ 'join.js': 'join\n', 'test/right.test.js': 'weaker\n' }, 'Join them');
  const card = await push(step);
  expect(card.commits.map(({ subject }) => subject)).toEqual([`Merge branch '${right.branch}'`, 'Join them']);
  expect(pathsOf(card)).toEqual(['join.js', 'test/right.test.js']);
  expect(card.buildsOn).toEqual([left.pullRequest, right.pullRequest]);

  await expect(ask(step, { base: 'main' })).rejects.toThrow(`into ${left.branch}`);
  await answered(step.turn, ask(step));
  const pull = await pullOf(step);
  expect(pull).toMatchObject({ base: left.branch, sha: own });
  expect(pull.body).toMatch(
    new RegExp(
      `^Stacked on #${left.pullRequest}: .* also holds the commits of #${right.pullRequest},.*\n\nIts words\\.$`,
    ),
  );

  const { prompt, report } = await verifierOf(step);
  expect(prompt).toContain(`--not ${left.sha.slice(0, 7)} ${right.sha.slice(0, 7)}`);
  expect(prompt.match(/^test\/.*/gm)).toEqual(['test/right.test.js: test, changed']);
  expect(prompt.match(/^\w{7} \S+$/gm)).toEqual([
    `${left.sha.slice(0, 7)} join.js`,
    `${right.sha.slice(0, 7)} test/right.test.js`,
  ]);
  expect(await report('pass')).toContain('"pass", is recorded');

  // A merge that keeps nothing of the other side touches no file of the first, and must still show.
  const dropper = await begin('dropper', [left, right]);
  await dropper.git('reset', '--hard', left.sha);
  await dropper.git('merge', '-s', 'ours', '--no-edit', right.sha);
  expect(pathsOf(await push(dropper, { verdict: 'denied' }))).toEqual(['right.js', 'test/right.test.js']);
});

test('a conflict is left to the engineer, and no pull request or pass goes without that merge', async () => {
  const [one, two] = [await finished('one', { 'both.txt': 'one\n' }), await finished('two', { 'both.txt': 'two\n' })];
  const step = await begin('join', [one, two]);
  expect(step.leftOut).toEqual([expect.stringMatching(`step two.*git merge ${two.sha}.*conflicts in both.txt`)]);
  expect([await step.git('rev-parse', 'HEAD'), await step.git('status', '--porcelain')]).toEqual([one.sha, '']);
  const lacking = await step.commit();
  expect((await push(step)).buildsOn).toEqual([one.pullRequest]);
  await expect(ask(step)).rejects.toThrow(/lacks the work of step two/);

  // A job that was stopped in the middle of the merge leaves it for the next.
  await step.tryGit('merge', two.sha);
  expect((await setUp(step.task, step)).leftOut).toEqual([expect.stringContaining('unfinished work')]);
  expect(await readFile(join(step.dir, 'both.txt'), 'utf8')).toContain('<<<<<<<');
  await step.commit({ 'both.txt': 'one and two\n' }, 'Keep both');
  expect((await setUp(step.task, step)).leftOut).toEqual([]);
  expect(await push(step)).toMatchObject({ commitCount: 1, files: [{ path: 'both.txt' }] });
  await answered(step.turn, ask(step));

  await step.git('reset', '--hard', lacking);
  await push(step);
  const { report } = await verifierOf(step);
  await expect(report('pass')).rejects.toThrow(/No verdict was recorded.*lacks the work of step two/);
  expect(await report('issues')).toContain('"issues", is recorded');
});

test('a step follows its prerequisites down the stack as they are merged, squashed and deleted', async () => {
  const lower = await finished('lower', { 'lower.js': 'lower\n' });
  const upper = await finished('upper', { 'upper.js': 'upper\n' }, lower);
  const { sha: later } = await hub.commit('ben', upper.branch, 'test/upper.test.js', 'later\n');
  const early = await begin('early', [upper]);
  await early.git('merge', later);
  await early.commit({ 'early.js': 'early\n' });
  await push(early);

  const { said } = await answered(early.turn, ask(early), { meanwhile: () => merge(upper, 'squash', true) });
  expect(said).toContain(`nothing was opened. Ask again, and it will go into ${lower.branch}`);
  await answered(early.turn, ask(early));
  expect(await pullOf(early)).toMatchObject({ base: lower.branch });

  const squash = await merge(lower, 'squash', true);
  expect(await pullOf(early)).toMatchObject({ state: 'open', base: 'main' });
  const { prompt, report } = await verifierOf(early);
  expect(prompt).toContain(`git diff ${later.slice(0, 7)} HEAD`);
  expect(prompt).not.toContain('upper.test.js');
  expect(await report('pass')).toContain('"pass", is recorded');

  // The mirror is a cache, and a fresh one has no commit of a deleted branch.
  await world.get(Mirrors).remove(repo);
  const late = await begin('late', [upper]);
  expect(await late.git('rev-parse', 'HEAD')).toBe(squash.sha);
  await late.commit({ 'late.js': 'late\n' });
  expect(await push(late)).toMatchObject({ commitCount: 1, files: [{ path: 'late.js' }] });
  await answered(late.turn, ask(late));
  expect(await pullOf(late)).toMatchObject({ base: 'main', body: `Builds on #${upper.pullRequest}.\n\nIts words.` });
});

test('a prerequisite that was merged whole, merged too late, closed or rewritten', async () => {
  const footing = async (...bases) => readFooting({ repo, step: { bases } }, 'main', context);
  const [whole, open] = [await finished('whole', { 'whole.js': 'a\n' }), await finished('open', { 'open.js': 'a\n' })];
  const stray = await finished('stray', { 'stray.js': 'a\n' }, whole);
  await merge(whole, 'merge', false);
  expect(await footing(whole)).toMatchObject({ into: 'main', bases: [{ fate: 'merged', start: whole.sha }] });
  expect((await footing(whole, open)).into).toBe(open.branch);

  // It went into a branch that had already been merged, so the default branch never got it.
  const { sha } = await merge(stray, 'squash', true);
  expect(await footing(stray)).toMatchObject({ into: 'main', bases: [{ start: sha, standIns: [stray.sha, sha] }] });

  const person = await world.clone();
  const change = (refspec) => answered(person.turn, person.tryGit('push', '--force', 'origin', refspec));
  const rewritten = await person.commit({ 'open.js': 'b\n' });
  await change(`HEAD:refs/heads/${open.branch}`);
  expect(await footing(open)).toMatchObject({ into: open.branch, bases: [{ fate: 'rewritten', start: rewritten }] });

  await change(`:refs/heads/${open.branch}`);
  await world.get(Mirrors).remove(repo);
  const orphan = await begin('orphan', [{ ...open, sha: rewritten, verified: false }]);
  expect(await orphan.git('rev-parse', 'HEAD')).toBe(rewritten);
  expect(orphan.instructions).toMatch(/No verifier passed it\. It was closed without being merged\.\n.*goes into main/);
});
