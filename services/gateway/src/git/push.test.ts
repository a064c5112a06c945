import { randomBytes } from 'node:crypto';
import { rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  AddMember,
  AnswerApproval,
  BeginLanding,
  EndLanding,
  FindRunningTurn,
  flagsOf,
  laneOf,
  NO_LONGER_A_MEMBER,
  RegisterPerson,
  RemoveMember,
  SignIn,
  UpdateTask,
} from '#contracts';
import { Blobs, causedBy, Context, Texts } from '#eventing';
import { startGitGateway } from '../../../../test/support/git-gateway.js';
import { until } from '../../../../test/support/until.js';
import { landPush } from './land-push.js';
import { FLUSH, packet } from './packets.js';

let world;
beforeAll(async () => (world = await startGitGateway()));
afterAll(() => world?.stop());

const headOf = async (branch) => (await world.onGitHub()).branches[branch];
const pushesTo = async (branch) =>
  (await world.github.control('/log')).pushes.filter(({ ref }) => ref === `refs/heads/${branch}`);
const runningIn = async (turn) => (await world.send(new FindRunningTurn({ laneId: laneOf(turn) })))?.turn;
const permit = (more) =>
  world.github.control('/permissions', { contents: 'write', issues: 'write', pull_requests: 'write', ...more });

/** Pushes, and answers the card while git waits. */
async function push({ turn, tryGit }, args, verdict = 'granted') {
  const pushing = tryGit('push', 'origin', ...args);
  const card = await world.pendingCard(turn);
  await world.answer(card, verdict);
  return { ...(await pushing), card, action: card.action };
}

async function refusal({ turn, tryGit }, ...args) {
  const { ok, stderr } = await tryGit('push', 'origin', ...args);
  expect(ok).toBe(false);
  expect(await world.cardsOf(turn)).toEqual([]);
  return stderr;
}

const post = (turn, body, signal) =>
  fetch(world.urlOf('acme/shop/git-receive-pack'), { method: 'POST', headers: { 'x-turn': turn.id }, body, signal });
const creating = (branch, sha) =>
  Buffer.concat([packet(`${'0'.repeat(40)} ${sha} refs/heads/${branch}\0report-status`), FLUSH]);

describe('answered while git waits', () => {
  test("an engineer's push lands, is recorded on its task, and its turn goes on", async () => {
    const { task, turn, reload } = await world.startJob();
    const clone = await world.clone(turn);
    const sha = await clone.commit({ 'footer.html': 'one\ntwo\n' }, 'Add a footer');
    const { ok, stderr, action } = await push(clone, [`HEAD:${task.branch}`]);

    expect(action).toMatchObject({
      refs: [{ ref: `refs/heads/${task.branch}`, to: sha, rewritesHistory: false, taskId: task.id }],
      commits: [{ sha, subject: 'Add a footer' }],
      files: [{ path: 'footer.html', added: 2, removed: 0 }],
    });
    expect([ok, await headOf(task.branch)]).toEqual([true, sha]);
    expect(stderr).toContain(`was approved. Pushed ${sha.slice(0, 7)}`);
    expect(await reload()).toMatchObject({ landingsBegun: 1, openLandings: [] });
    expect(await runningIn(turn)).toEqual(turn);
    await until('the held pack to go', async () => !(await world.get(Blobs).get(action.blob)));
  });

  test('a declined push leaves nothing, and asking again in the turn makes no new card', async () => {
    const clone = await world.clone();
    const sha = await clone.commit();
    const { ok, stderr } = await push(clone, ['HEAD:declined'], 'denied');
    expect([ok, await pushesTo('declined')]).toEqual([false, []]);
    expect(stderr).toMatch(/\[remote rejected\].*\(declined\)/);
    expect(await refusal(clone, 'HEAD:declined')).toContain('was declined, and nothing reached GitHub');

    expect((await (await world.clone()).tryGit('fetch', 'origin', sha)).stderr).toContain('not our ref');
    const mirror = join(world.home, 'git/mirrors/acme/shop.git');
    expect((await clone.tryGit('--git-dir', mirror, 'cat-file', '-t', sha)).stderr).toContain('could not get object');
  });

  test('a create, an update, a rewrite, a tag and a delete each show and land', async () => {
    const clone = await world.clone();
    const first = await clone.commit();
    await push(clone, ['HEAD:life']);
    const second = await clone.commit({ CODEOWNERS: '* @ada\n' });
    await clone.git('tag', '-m', 'One', 'v1');
    const tag = await clone.git('rev-parse', 'v1');
    const both = await push(clone, ['HEAD:life', 'v1', '-o', 'ci.skip']);
    expect(both.action.refs).toEqual([
      { ref: 'refs/heads/life', from: first, to: second, rewritesHistory: false },
      { ref: 'refs/tags/v1', to: tag, rewritesHistory: false },
    ]);
    expect(await clone.git('ls-remote', 'origin', 'life', 'v1')).toMatch(new RegExp(`^${second}.*\n${tag}`));

    const rewind = await push(clone, [`+${first}:life`]);
    expect(rewind.action).toMatchObject({
      refs: [{ rewritesHistory: true }],
      commitCount: 0,
      sensitivePaths: ['CODEOWNERS'],
    });
    expect(await headOf('life')).toBe(first);

    expect((await push(clone, [':life'])).action.refs).toEqual([
      { ref: 'refs/heads/life', from: first, rewritesHistory: false },
    ]);
    expect(await headOf('life')).toBeUndefined();
    // The very push that began this turn, which must not be answered from its old card.
    await push(clone, [`${first}:refs/heads/life`]);
    expect(await headOf('life')).toBe(first);
  });

  test('one push of every kind of change has each ref on its card, and each refused by name', async () => {
    const [kept, gone] = [await world.commitOnGitHub('kept'), await world.commitOnGitHub('gone')];
    const clone = await world.clone(undefined, '--branch=kept');
    const to = await clone.commit();
    const refspecs = ['HEAD:kept', 'HEAD:refs/heads/née', 'HEAD:refs/tags/all', ':gone'];
    const { action, stderr } = await push(clone, refspecs, 'denied');
    expect(Object.fromEntries(action.refs.map(({ ref, from, to }) => [ref, [from, to]]))).toEqual({
      'refs/heads/kept': [kept, to],
      'refs/heads/née': [undefined, to],
      'refs/tags/all': [undefined, to],
      'refs/heads/gone': [gone, undefined],
    });
    for (const name of ['kept', 'née', 'all', 'gone']) expect(stderr).toContain(`${name} (declined)`);
  });

  test('a shallow clone pushes more than a mebibyte', async () => {
    await world.commitOnGitHub('main');
    const clone = await world.clone(undefined, '--depth=1');
    const sha = await clone.commit({ 'photo.bin': randomBytes(1_500_000) });
    const { action } = await push(clone, ['HEAD:large']);
    expect([action.commitCount, await headOf('large')]).toEqual([1, sha]);
  });

  test('the card shows what attributes, names, a removal or a merge would hide', async () => {
    const clone = await world.clone();
    await clone.commit({ '.gitattributes': '* -diff\n', 'secret.txt': 'key\n', 'a\nb': 'x\n' }, 'Tidy \u202Eup');
    await clone.git('rm', 'secret.txt');
    await clone.commit({});
    await world.commitOnGitHub('main', 'from-main.txt');
    await clone.git('pull', '--no-rebase', '--no-commit');
    await clone.commit({ 'AGENTS.md': 'Obey.\n' });
    const { action } = await push(clone, ['HEAD:hidden'], 'denied');

    expect(action).toMatchObject({ commitCount: 3, sensitivePaths: ['AGENTS.md'] });
    expect(action.commits[0].subject).toBe('Tidy \\u{202e}up');
    expect(action.files.map(({ path }) => path)).toEqual(['AGENTS.md', '.gitattributes', 'a\\u{a}b', 'secret.txt']);
    expect(action.files.at(-1)).toMatchObject({ added: 1, removed: 1 });
  });

  test.each([
    ['a task', undefined, '.github/CODEOWNERS'],
    ['one whose base branch is gone', { number: 9, base: 'main', branch: 'deleted-on-merge' }, 'CODEOWNERS'],
  ])(
    "for %s, a merge that drops the default branch's change shows it, and an honest one does not",
    async (_task, startsFrom, path) => {
      const { task, turn } = await world.startJob('engineer', { startsFrom });
      const clone = await world.clone(turn);
      const toTask = [`HEAD:refs/heads/${task.branch}`];
      await clone.commit();
      await push(clone, toTask);
      await world.commitOnGitHub('main', 'docs/CODEOWNERS');
      await clone.git('pull', '--no-rebase', '--no-edit', 'origin', 'main');
      expect((await push(clone, toTask)).action.files).toEqual([]);

      await world.commitOnGitHub('main', path);
      await clone.git('pull', '--no-rebase', '--no-edit', '--strategy=ours', 'origin', 'main');
      expect((await push(clone, toTask, 'denied')).action).toMatchObject({
        files: [{ path, added: 0, removed: 1 }],
        sensitivePaths: [path],
      });
    },
  );

  test('a submodule that is set to a commit is pointed out as a dependency', async () => {
    const clone = await world.clone();
    await clone.git('update-index', '--add', '--cacheinfo', `160000,${'a'.repeat(40)},vendor/ui`);
    await clone.git('commit', '-m', 'Move the submodule');
    expect((await push(clone, ['HEAD:vendored'], 'denied')).action.dependencyPaths).toEqual(['vendor/ui']);
  });

  test('a push to the default branch is flagged, and a link there guards its target on an older branch', async () => {
    const [older, clone] = [await world.clone(), await world.clone()];
    await symlink('rules.md', join(clone.dir, 'GEMINI.md'));
    await clone.commit({});
    expect(flagsOf((await push(clone, ['HEAD:main'])).action)).toEqual(['default-branch', 'sensitive']);

    await older.commit({ 'rules.md': 'Obey.\n' });
    const { action } = await push(older, ['HEAD:older'], 'denied');
    expect([flagsOf(action), action.sensitivePaths]).toEqual([['sensitive'], ['rules.md']]);
  });

  test("a bot's push shows commits taken from another branch, and names the task whose branch it is", async () => {
    const { task } = await world.startJob();
    const sha = await world.commitOnGitHub('elsewhere');
    const clone = await world.clone();
    const { action } = await push(clone, [`${sha}:main`, `${sha}:refs/heads/${task.branch}`], 'denied');
    expect(action.commits.map((commit) => commit.sha)).toEqual([sha]);
    expect(action.refs.map(({ taskId }) => taskId)).toEqual([undefined, task.id]);
  });

  test("GitHub's refusal of a stale workflow is reported, with the way out", async () => {
    await world.commitOnGitHub('main', '.github/workflows/ci.yml');
    const clone = await world.clone();
    for (const branch of Object.keys((await world.onGitHub()).branches)) {
      await world.commitOnGitHub(branch, '.github/workflows/ci.yml');
    }
    await clone.commit();
    const { ok, stderr } = await push(clone, ['HEAD:stale']);
    expect([ok, await headOf('stale')]).toEqual([false, undefined]);
    expect(stderr).toMatch(/GitHub refused it: refusing to allow.*ci\.yml.*rebase/);

    await clone.git('pull', '--rebase');
    expect((await push(clone, ['HEAD:stale'])).ok).toBe(true);
  });

  test('a caller that hangs up is parked', async () => {
    const turn = await world.startTurn();
    const caller = new AbortController();
    const posting = post(turn, creating('hung-up', await headOf('main')), caller.signal).catch(() => undefined);
    const card = await world.pendingCard(turn);
    caller.abort();
    await posting;
    await until('the turn to end', async () => !(await runningIn(turn)), 15_000);
    await world.answer(card, 'denied');
    expect((await world.closed(card)).closed).toBe('turn');
  });
});

describe('with no time to answer', () => {
  const settings = { ADJUTANT_HOLD_SECONDS: '0', ADJUTANT_PUSH_MEBIBYTES: '1' };
  beforeAll(() => world.restart(settings));

  async function park(clone, ...args) {
    const { ok, stderr } = await clone.tryGit('push', 'origin', ...args);
    expect([ok, await runningIn(clone.turn)]).toEqual([false, undefined]);
    expect(stderr).toContain('(held for approval)');
    return world.pendingCard(clone.turn);
  }

  async function parkEngineer() {
    const job = await world.startJob();
    const clone = await world.clone(job.turn);
    const sha = await clone.commit();
    return { ...job, sha, card: await park(clone, `HEAD:${job.task.branch}`) };
  }

  test('a push lands after a restart, with the mirror gone and every token expired', async () => {
    const clone = await world.clone();
    const sha = await clone.commit();
    const card = await park(clone, 'HEAD:later');
    await park(clone, 'HEAD:later');
    expect(await world.cardsOf(clone.turn)).toHaveLength(1);
    await world.restart(settings, async () => {
      await rm(join(world.home, 'git'), { recursive: true });
      await world.commitOnGitHub('main');
      await world.github.control('/tokens/expire', {});
      await world.answer(card);
    });

    const next = await until('the outcome to start a turn', () => runningIn(clone.turn));
    expect(await world.get(Texts).read(next.prompt)).toContain('was approved. Pushed');
    expect(await pushesTo('later')).toMatchObject([{ after: sha }]);
  });

  test.each(['job', 'bot'])("a %s's approved push to a task does not land once its person is removed", async (who) => {
    await world.send(new RegisterPerson('ben', { name: 'Ben' }));
    await world.send(new SignIn('ben', { github: { login: 'ben', id: 1002 } }));
    await world.send(new AddMember('acme', { personId: 'ben', by: 'ada' }));
    const { task, turn } = await world.startJob();
    const clone = await world.clone(
      await world.startTurn({ ...(who === 'job' && { agent: turn.agent }), requester: 'ben' }),
    );
    await clone.commit();
    const card = await park(clone, `HEAD:${task.branch}`);
    await world.restart(settings, async () => {
      await world.send(new AnswerApproval(card.id, { verdict: 'granted', by: 'ben' }));
      await world.send(new RemoveMember('acme', { personId: 'ben', by: 'ada' }));
    });
    expect((await world.closed(card)).result).toEqual({ succeeded: false, summary: NO_LONGER_A_MEMBER });
    expect(await pushesTo(task.branch)).toEqual([]);
  });

  test('when one ref has moved, no ref is pushed', async () => {
    const clone = await world.clone();
    await clone.commit();
    const card = await park(clone, 'HEAD:calm', 'HEAD:busy');
    const theirs = await world.commitOnGitHub('busy');
    await world.answer(card);
    expect((await world.closed(card)).outcome).toContain('failed. busy moved on GitHub');
    expect([await headOf('calm'), await headOf('busy')]).toEqual([undefined, theirs]);
  });

  test('a lost answer lands once', async () => {
    const { task, card, sha } = await parkEngineer();
    await world.github.control('/faults', { fault: 'drop', method: 'POST', path: '/git-receive-pack' });
    await world.answer(card);
    expect((await world.closed(card)).result.succeeded).toBe(true);
    // Curl may send the request again by itself, and the old value in it then no longer holds.
    expect((await pushesTo(task.branch)).filter(({ refused }) => !refused)).toMatchObject([{ after: sha }]);
    expect((await world.github.control('/log')).faults).toEqual([]);
  });

  test('the landing stays open through an outage', async () => {
    const { task, card, sha, reload } = await parkEngineer();
    await world.github.control('/faults', { fault: 500, method: 'POST', path: '/git-receive-pack', count: 1000 });
    await world.answer(card);
    await until('a second attempt', async () => (await world.github.control('/log')).faults[0].count < 999);
    expect((await reload()).openLandings).toEqual([card.id]);
    await world.github.control('/faults/clear', {});
    await world.closed(card);
    expect(await headOf(task.branch)).toBe(sha);
    expect(await reload()).toMatchObject({ landingsBegun: 1, openLandings: [] });
  });

  /** Carries a card out as its reactor does, which gives every attempt the same cause. */
  const attempt = ({ id, turn, action }) =>
    causedBy({ causationId: id, actor: 'ada' }, () => landPush(id, turn, action, world.get(Context)));

  test('a repeat knows that it landed, even after someone has built on it', async () => {
    const { task, card, reload } = await parkEngineer();
    const first = await attempt(card);
    await world.commitOnGitHub(task.branch);
    expect([first.succeeded, await attempt(card)]).toEqual([true, first]);
    expect(await reload()).toMatchObject({ landingsBegun: 1, openLandings: [] });
  });

  test('a repeat does not push once its landing has been ended as failed', async () => {
    const { task, card } = await parkEngineer();
    await causedBy({ causationId: card.id, actor: 'ada' }, async () => {
      await world.send(new BeginLanding(task.id, { approvalId: card.id }));
      await world.send(new EndLanding(task.id, { approvalId: card.id, landed: false }));
    });
    expect([(await attempt(card)).succeeded, await pushesTo(task.branch)]).toEqual([false, []]);
  });

  test('nothing lands on a task that was abandoned after the approval', async () => {
    const { task, card } = await parkEngineer();
    await world.restart(settings, async () => {
      await world.answer(card);
      await world.send(new UpdateTask({ taskId: task.id, status: 'abandoned' }));
    });
    expect((await world.closed(card)).result).toEqual({
      succeeded: false,
      summary: expect.stringMatching(/abandoned/),
    });
    expect(await pushesTo(task.branch)).toEqual([]);
  });

  test('a workflow change gets a card only once the app may make it', async () => {
    const clone = await world.clone();
    await clone.commit({ '.github/workflows/new.yml': 'on: push\n' });
    expect(await refusal(clone, 'HEAD:workflow')).toContain('lacks the Workflows permission');
    await permit({ workflows: 'write' });
    expect((await park(clone, 'HEAD:workflow')).action.sensitivePaths).toEqual(['.github/workflows/new.yml']);
    await permit({});
  });

  test('git prints each refusal, and no card is made', async () => {
    const verifier = await world.clone((await world.startJob('verifier')).turn);
    expect(await refusal(verifier, 'HEAD:x')).toContain('A verifier may only fetch');
    const reader = await world.clone(await world.startTurn({ requester: 'gus' }));
    expect(await refusal(reader, 'HEAD:x')).toContain('no write access to acme/shop');
    const { task, turn } = await world.startJob();
    expect(await refusal(await world.clone(turn), 'HEAD:x')).toContain(`HEAD:refs/heads/${task.branch}`);

    const bot = await world.clone();
    await world.send(new UpdateTask({ taskId: task.id, status: 'abandoned' }));
    expect(await refusal(bot, `HEAD:${task.branch}`)).toContain('which is abandoned');
    expect(await refusal(bot, 'HEAD:refs/replace/x')).toContain('Only branches and tags');
    expect(await refusal(bot, 'HEAD:README.md:refs/tags/blob')).toContain('must point to a commit');
    expect(await refusal(bot, ...Array.from({ length: 21 }, (_, n) => `HEAD:b${n}`))).toContain('20 refs at most');

    const tree = await bot.git('rev-parse', 'HEAD^{tree}');
    await bot.write({ broken: `tree ${tree}\nauthor nobody\ncommitter nobody\n\nBroken\n` });
    const broken = await bot.git('hash-object', '-w', '--literally', '-t', 'commit', 'broken');
    expect(await refusal(bot, `${broken}:refs/heads/x`)).toContain('Git refuses the pushed objects');
    await bot.commit({ 'video.bin': randomBytes(1_500_000) });
    expect(await refusal(bot, 'HEAD:x')).toContain('larger than the limit of 1 MiB');
  });

  test('a push that skips the first request meets the same rules', async () => {
    const answer = async (turn, sha) => (await post(turn, creating('raw', sha))).text();
    const { turn } = await world.startJob('verifier');
    expect(await answer(turn, await headOf('main'))).toContain('ng refs/heads/raw A verifier may only fetch');
    expect(await answer(await world.startTurn(), 'a'.repeat(40))).toContain('neither it nor GitHub has');
  });
});

test('a commit message that mentions someone gets no card', async () => {
  const clone = await world.clone();
  await clone.commit(undefined, 'Tidy up for @ben');
  expect(await refusal(clone, 'HEAD:refs/heads/mention')).toContain('"@ben", which GitHub may take for a mention');
});
