import fc from 'fast-check';
import { expect, test } from '@jest/globals';
import {
  DispatchJob,
  EndRun,
  EndStep,
  LinkPullRequest,
  OpenTask,
  OverrideDone,
  ReportVerdict,
  StartRun,
  UpdateTask,
} from '#contracts';
import { landPush } from '../../services/gateway/src/git/land-push.js';
import { watchPullRequest } from '../../services/ledger/src/follow-through/watch.js';
import { lookAgain } from '../../services/ledger/src/task/outside-pushes.js';
import { openJobOf } from '../../services/ledger/src/task/standing.js';
import { taskActions } from '../../services/ledger/src/task/task.actions.js';
import { aTurn, shaOf } from '../support/examples.js';
import { BRANCH, REF, REPO, TASK, TaskWorld } from '../support/task-world.js';

/** So few that a head often comes back to a commit that once passed. */
const COMMITS = ['a', 'b', 'c'].map(shaOf);
const FATES = ['taken', 'refused', 'answer-lost', 'dropped', 'delayed'];
const WEIGHTS = {
  ...{ verify: 10, work: 14, done: 12, step: 12, settle: 8, push: 4, outside: 2, webhook: 3 },
  ...{ stray: 2, link: 1, restart: 2, outage: 1, revoke: 2, catchUp: 6, override: 1 },
  ...{ check: 2, base: 2, poll: 6, green: 10, coordinator: 2 },
};

const move = fc.record({
  what: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([what, weight]) => Array(weight).fill(what))),
  pick: fc.nat(59),
  steps: fc.oneof(fc.nat(12), fc.constant(40)),
  fates: fc.array(fc.constantFrom(...FATES), { maxLength: 2 }),
});

const act = (message) => (context) =>
  taskActions
    .map((Handler) => new Handler(context))
    .find(({ handles }) => message instanceof handles)
    .execute(message);

/** Plays the moves, and judges each step by what really happened, never by the task's own account of it. */
async function play(moves, tally) {
  const truth = { verdict: undefined, overridden: false, pinnedAt: {}, changedAt: 0, outsideAt: 0, heardAt: 0 };
  /** When each commit's check or conflict last changed, and when the last whole look with no other beside it began. */
  const news = { at: {}, heardAt: 0, keys: new Set() };
  const count = (what) => (tally[what] = (tally[what] ?? 0) + 1);
  const world = new TaskWorld({
    onEvent({ type, data }, actor) {
      if (type === 'task.job-added') truth.pinnedAt[data.jobId] = actor.readAt;
      if (type === 'task.landing-ended' && actor.sent) {
        truth.changedAt = ++world.clock;
        count(data.landed ? 'landed' : 'lost');
      }
      if (type === 'task.sent-back') {
        expect(news.keys).not.toContain(`${data.cause} ${data.sha}`);
        news.keys.add(`${data.cause} ${data.sha}`);
        count(data.cause);
      }
      if (type !== 'task.status-changed') return;
      truth.overridden = data.status === 'done' && Boolean(actor?.overrides);
      if (data.status !== 'done' || truth.overridden || !github.pullRequest) return;
      truth.heardAt = Math.max(truth.heardAt, actor.readAt ?? 0);
      // Whoever made it done had itself read GitHub, unless it went by a look beside its own.
      if (!actor.overlapped) {
        expect(actor.checked).toEqual({ sha: truth.verdict.sha, state: 'passed' });
        expect(actor.mergeable).toBe(true);
      }
      if (actor.polls) count('done by itself');
      count(truth.outsideAt || world.state.landingsBegun ? 'done after a push' : 'done');
    },
  });
  const { github } = world;

  function check() {
    if (world.state.status !== 'done' || !github.pullRequest) return;
    if (truth.overridden) return expect(world.state.override).toMatchObject({ by: 'ada' });
    expect(truth.verdict?.result).toBe('pass');
    expect(world.actors.filter(({ sent }) => sent)).toEqual([]);
    // The pass is newer than the pull request, and than any push of ours that GitHub did not plainly refuse.
    expect(truth.pinnedAt[truth.verdict.jobId]).toBeGreaterThan(truth.changedAt);
    // Nobody can know of a push from elsewhere until GitHub is next read.
    if (truth.outsideAt <= truth.heardAt) expect(truth.verdict.sha).toBe(github.head);
    if (Math.max(truth.outsideAt, news.at[github.head] ?? 0) > news.heardAt || world.actors.length) return;
    expect(github.checks[github.head]).not.toBe('failed');
    expect(github.merges[github.head]).not.toBe('conflict');
  }

  async function advance(actor, steps) {
    for (let step = 0; step < steps && world.actors.includes(actor); step++) {
      if (world.actors.length > 1) for (const one of world.actors) one.overlapped = true;
      await world.step(actor);
      check();
    }
  }

  const otherCommit = (pick) => COMMITS.filter((sha) => sha !== github.head)[pick % 2];
  const moveFromOutside = (sha) => ([github.head, truth.outsideAt] = [sha, ++world.clock]);
  const url = 'https://github.com/acme/shop/pull/1';

  const perform = {
    verify() {
      const job = { taskId: TASK, jobId: `v${++world.clock}`, kind: 'verifier', requester: 'ada' };
      return world.spawn(act(new DispatchJob(job)));
    },
    work({ pick }) {
      const { jobId, sha, status, runIds: [runId] = [] } = openJobOf(world.state) ?? {};
      if (!jobId) return;
      if (status === 'queued') world.run(new StartRun(TASK, { runId }));
      if (truth.verdict?.jobId !== jobId) {
        const result = ['issues', 'silent'][pick % 10] ?? 'pass';
        truth.verdict = { jobId, sha, result };
        if (result !== 'silent') world.run(new ReportVerdict(TASK, { jobId, result, summary: 'Checked.' }));
      }
      if (pick < 50)
        world.run(new EndRun(TASK, { jobId, runId, outcome: { status: 'finished' }, uncollectedCards: [] }));
    },
    done({ pick }) {
      if (pick % 3 === 0) github.checks[github.head] ??= 'running';
      return world.spawn(act(new UpdateTask({ taskId: TASK, status: 'done' })));
    },
    override() {
      const command = new OverrideDone(TASK, { by: 'ada', at: '2026-01-01T00:00:00.000Z' });
      return world.spawn(({ send }) => send(command), { overrides: true });
    },
    push({ pick, fates }) {
      const update = { from: github.head, to: otherCommit(pick) };
      const push = { kind: 'push', repo: REPO, refs: [{ ref: REF, ...update, taskId: TASK }] };
      const land = (context, actor) =>
        landPush(`card-${actor.cause}`, aTurn(), push, context).then(() => (actor.sent = false));
      return world.spawn(land, { ...update, fates });
    },
    outside: ({ pick }) => void moveFromOutside(otherCommit(pick)),
    stray() {
      const stray = world.strays.shift();
      if (stray?.from === github.head) moveFromOutside(stray.to);
    },
    webhook: () =>
      world.spawn(async (context, actor) => {
        const run = (decider, command) =>
          context.store.run(decider, command).then(() => (truth.heardAt = Math.max(truth.heardAt, actor.startedAt)));
        // A delivery is not repeated, so it has no cause to be known by.
        actor.cause = ++world.clock;
        await lookAgain(TASK, { ...context, store: { ...context.store, run } });
      }),
    check({ pick }) {
      github.checks[github.head] = ['running', 'failed'][pick % 2];
      news.at[github.head] = ++world.clock;
    },
    base({ pick }) {
      github.merges[github.head] = ['unknown', 'conflict'][pick % 2];
      news.at[github.head] = ++world.clock;
    },
    green() {
      [github.checks, github.merges, github.shown] = [{}, {}, github.head];
      return perform.poll();
    },
    poll: () =>
      world.spawn(
        async (context, actor) => {
          const isCurrent = github.shown === github.head && !world.state.openLandings.length;
          await watchPullRequest(TASK, context);
          if (isCurrent && !actor.overlapped) news.heardAt = actor.startedAt;
        },
        { polls: true },
      ),
    coordinator() {
      for (const turnId of world.state.openSteps)
        world.run(new EndStep(TASK, { turnId, outcome: { status: 'finished' } }));
    },
    link() {
      Object.assign(github, { pullRequest: (github.pullRequest ?? 0) + 1, shown: github.head });
      truth.changedAt = ++world.clock;
      world.run(new LinkPullRequest(TASK, { number: github.pullRequest, url, sha: github.head }));
    },
    step: ({ pick }) => world.actors[pick % world.actors.length],
    async settle() {
      for (const actor of world.actors) await advance(actor, 40);
      Object.assign(github, { down: false, mayWrite: true });
    },
    restart: () => world.restart(),
    outage: () => void (github.down = true),
    revoke: () => void (github.mayWrite = false),
    catchUp: () => void (github.shown = github.head),
  };

  const filing = { projectId: 'shop', number: 1, title: 'Footer', requester: 'ada', conversationId: 'c' };
  world.run(new OpenTask(TASK, { ...filing, repo: REPO, branch: BRANCH, detail: 'shop.detail' }));
  github.head = COMMITS[0];
  if (moves[0]?.pick % 6) perform.link();
  for (const next of moves) {
    const actor = await perform[next.what](next);
    check();
    await advance(actor, next.steps);
  }
}

test('however pushes, verdicts, checks, conflicts, restarts and done interleave, no task is done that is not ready', async () => {
  const tally = {};
  const numRuns = 300;
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.array(move, { maxLength: 200, size: 'max' })), (moves) => play(moves, tally)),
    { seed: Number(process.env.FAST_CHECK_SEED ?? 1), numRuns, includeErrorInReport: true, endOnFailure: true },
  );
  // A rule that always refused would pass the above.
  expect(tally['done after a push']).toBeGreaterThan(numRuns / 4);
  expect(Math.min(tally.landed, tally.lost, tally.check, tally.conflict, tally['done by itself'])).toBeGreaterThan(
    numRuns / 20,
  );
}, 600_000);
