import { describe, expect, test } from '@jest/globals';
import { STAGE_LABELS, TaskStage } from '#contracts';
import { checkMessageBlocks } from '../../../services/playground/src/slack/block-kit/check.js';
import { aPush, aTurn, shaOf } from '../../../test/support/examples.js';
import { approvalCard } from './approval.js';
import { capCard, pausedNotice } from './caps.js';
import { LIMITS } from './limits.js';
import { endingOf, notice, replyCard } from './notices.js';
import { restOfBody } from './pull-request.js';
import { accountBlocks } from './sign-in.js';
import { taskCard, taskNews } from './task.js';

const anApproval = (action, fields = {}) => ({ id: 'a1', turn: aTurn(), action, status: 'pending', ...fields });
const aTask = (fields = {}) => ({
  ...{ number: 1, repo: 'acme/shop', title: 'Add a footer', requester: 'ada', status: 'in_progress', stage: 'working' },
  ...{ jobs: [], openCards: [], openLandings: [], verdictIsStale: false },
  ...fields,
});
const pullRequest = { number: 2, url: 'https://github.com/acme/shop/pull/2', sha: shaOf('a') };

const textsIn = (value) =>
  Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === 'object' ? textsIn(inner) : key === 'text' ? [inner] : [],
  );
const wordsOf = ({ blocks }) => textsIn(blocks).join('');
const pushWords = (fields) => wordsOf(approvalCard(anApproval(aPush(fields)), { asker: 'Chief', body: '' })[0]);
const taskWords = (fields, where = {}) => wordsOf(taskCard(aTask(fields), { project: 'shop', ...where })[0]);

describe.each(['&', '<!channel>', '<@', '<@ben>', '😀', 'a\n', '<https://evil.test|ok>'])('text full of %j', (unit) => {
  const fill = (length) => unit.repeat(length).slice(0, length).toWellFormed();
  const many = (length, item) => Array.from({ length }, () => item);
  const repo = `${'o'.repeat(39)}/${'r'.repeat(100)}`;
  const url = `https://github.com/${'p'.repeat(900)}`;
  const push = aPush({
    repo,
    refs: many(20, { ref: fill(300), from: shaOf('a'), to: shaOf('b'), rewritesHistory: true }),
    commits: many(30, { sha: shaOf('a'), subject: fill(200) }),
    files: many(40, { path: fill(300), added: 1e9, removed: 1e9 }),
    sensitivePaths: many(20, fill(300)),
    dependencyPaths: many(10, fill(300)),
    defaultBranch: 'main',
    ...{ commitCount: 1e6, fileCount: 1e6 },
  });
  const draft = { kind: 'pull-request', repo, head: fill(300), base: fill(300), sha: shaOf('a'), title: fill(256) };
  const task = aTask({
    ...{ repo, title: fill(200), acceptance: fill(2000), status: 'needs_input', question: fill(2000) },
    jobs: [{ kind: 'engineer', status: 'failed', reason: fill(2000) }],
    verdict: { result: 'issues', sha: shaOf('a'), summary: fill(2000) },
    pullRequest: { ...pullRequest, url },
  });

  function expectSafe(...forms) {
    for (const { text, blocks = [] } of forms) {
      expect(() => checkMessageBlocks(blocks)).not.toThrow();
      expect(textsIn(blocks).join('').length).toBeLessThanOrEqual(LIMITS.blocksText);
      expect(text.length).toBeLessThanOrEqual(LIMITS.text);
      expect(text).not.toContain('<https://evil');
      for (const words of [text, ...textsIn(blocks)]) {
        expect(words).not.toMatch(/<!|<@(?!ada>)/);
        expect(words.isWellFormed()).toBe(true);
      }
    }
  }

  test.each([
    { status: 'pending', offersGrant: true },
    { status: 'withdrawn', withdrawnBecause: fill(500) },
    { status: 'granted', grant: {}, result: { succeeded: true, summary: fill(2000), url } },
    { status: 'granted', result: { succeeded: false, summary: fill(2000) } },
  ])('fits an approval that is $status, and pings nobody', (state) => {
    const details = { asker: fill(80), body: fill(65_536) };
    expectSafe(...[push, draft].flatMap((action) => approvalCard(anApproval(action, state), details)));
  });

  test('fits a description, a task and a notice, and pings nobody', () => {
    expectSafe(...restOfBody(fill(65_536)).flat(), ...taskCard(task, { project: 'p'.repeat(100) }), taskNews(task));
    expectSafe(notice(fill(9000)), endingOf({ status: 'failed', reason: fill(2000) }, {}), replyCard(fill(9000))[1]);
  });
});

test('a push card shows every ref, and what it does to it', () => {
  const [from, to] = [shaOf('a'), shaOf('b')];
  const refs = [
    { ref: 'refs/heads/new', to },
    { ref: 'refs/heads/main', from, to, rewritesHistory: true },
    { ref: 'refs/heads/old', from },
    { ref: 'refs/tags/v1', from, to },
  ];
  expect(pushWords({ refs })).toContain(
    [
      'new  new, at bbbbbbb',
      'main  update, aaaaaaa → bbbbbbb  ⚠ rewrites history',
      'old  delete, was aaaaaaa',
      'refs/tags/v1  update, aaaaaaa → bbbbbbb',
    ].join('\n'),
  );
});

test('a push card says why it always asks', () => {
  const refs = [{ ref: 'refs/heads/main', from: shaOf('a') }];
  expect(pushWords({ refs, defaultBranch: 'main' })).toContain(
    'always asks: it deletes a ref, changes the default branch',
  );
  expect(pushWords({ dependencyPaths: ['go.mod'] })).not.toContain('always asks');
});

test('a push card counts what it leaves out, and a name cannot fake a line', () => {
  const words = pushWords({ commitCount: 31, fileCount: 41, sensitivePaths: ['.github/a\nb\u202E.yml'] });
  expect(words).toContain('31 commits\naaaaaaa  Add a footer\nand 30 more');
  expect(words).toContain('41 files changed, +1 −0\npublic/index.html  +1 −0\nand 40 more');
  expect(words).toContain('Sensitive paths\n.github/a b\uFFFD.yml');
});

test.each(TaskStage.options)('a task that is %s shows that stage and no other, in every form', (stage) => {
  for (const form of taskCard(aTask({ stage, acceptance: 'It works' }), { project: 'shop' })) {
    expect(form.text).toContain(STAGE_LABELS[stage]);
    const shown = Object.values(STAGE_LABELS).filter((label) => JSON.stringify(form).includes(label));
    expect(shown).toEqual([STAGE_LABELS[stage]]);
  }
});

test('a task card says what is going on, and how far to trust the verdict', () => {
  const verdict = { result: 'pass', sha: shaOf('c'), summary: 'All green' };
  const job = (status, reason) => ({ jobs: [{ kind: 'engineer', status, reason }] });
  expect(taskWords(job('queued'))).toContain('The engineer is queued');
  expect(taskWords({ ...job('working'), openCards: ['a1'] })).toContain('The engineer is waiting for approval');
  expect(taskWords(job('waiting'), { wait: 'hand-back' })).toContain('is waiting while a person has control');
  expect(taskWords(job('waiting'), { wait: 'take-over' })).toContain('is waiting for a person to take over');
  expect(taskWords(job('blocked', 'npm ci failed'))).toContain('The engineer was blocked: npm ci failed');
  expect(taskWords({ verdict })).toContain('passed ccccccc · tests onlyAll green');
  expect(taskWords({ verdict, verdictIsStale: true })).toContain('tests only · stale');
  expect(taskWords({ status: 'needs_input', question: 'Why?' })).toContain('reply in this thread');
});

test('the requester hears of a finished task, with its pull request, but not of progress', () => {
  expect(taskNews(aTask({ status: 'done', pullRequest })).text).toMatch(/^<@ada> .* is done\. <https:.*\/pull\/2\|/);
  expect(taskNews(aTask())).toBeUndefined();
});

test.each([
  [1, 10_626, '120,000'],
  [1_000_000, 1_000_000, '2,000,000'],
  [1_000_000, 1_034_567, '2,100,000'],
])('a cap of %i with %i used is offered a round raise to %s', (limit, used, raise) => {
  expect(wordsOf(capCard({ workspaceName: 'Acme', limit, used }, 'UTC'))).toContain(`Raise to ${raise}Choose`);
});

test('a cap of one is one token', () => {
  expect(pausedNotice({ owner: 'ada', limit: 1 }, 'UTC').text).toContain('(1 token)');
});

test('someone who is signed out is told what signing in does', () => {
  expect(wordsOf({ blocks: accountBlocks({}) })).toContain('Signing in tells me who you are');
});
