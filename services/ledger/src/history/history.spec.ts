import { describe, expect, test } from '@jest/globals';
import { AnyEvent } from '#contracts';
import { aPush, aTurn, shaOf } from '../../../../test/support/examples.js';
import { botReceipt, lifeOfBranch, openingsIn, taskReceipt } from './receipt.js';
import { Story, taskAfter } from './story.js';
import { timelineOf } from './timeline.js';

const [A, B, C] = ['a', 'b', 'c'].map(shaOf);
const repo = 'acme/shop';
const engineer = aTurn({ agent: { kind: 'engineer', projectId: 'shop', taskId: 't', jobId: 'e', resumed: false } });
const time = (sequence) => new Date(Date.UTC(2026, 0, 5, 9, sequence)).toISOString();

/** A log in which Ada and Ben have signed in and, unless it is a bot's, task 1 is filed. */
function aLog({ bot = false } = {}) {
  const events = [];
  const taskId = bot ? undefined : 't';
  const turn = bot ? aTurn() : engineer;
  const add = (streamId, type, data, cause = {}) => {
    const sequence = events.length + 1;
    const stored = { id: `event-${sequence}-0`, streamId, sequence, time: time(sequence) };
    const direct = { actor: 'adjutant', causationId: `c${sequence}`, correlationId: `c${sequence}` };
    events.push({ ...AnyEvent.parse({ type, data }), ...stored, ...direct, ...cause });
    return events.at(-1);
  };
  const ask = (id, action) => add(id, 'approval.requested', { turn, action, parkAt: time(0), expiresAt: time(0) });
  const story = () =>
    new Story(
      events.filter(({ type }) => !type.startsWith('person.')),
      events.filter(({ type }) => type.startsWith('person.')),
    );
  const log = {
    add,
    events,
    story,
    task: (type, data, cause?) => add('t', `task.${type}`, data, cause),
    receipt: () => taskReceipt(story(), 't', taskAfter(events)),
    told: () => timelineOf(story()).map(({ text, cause }) => (cause ? `${text} ← ${cause}` : text)),
    push(id, from, to, { answer = {}, landing = {} } = {}) {
      const refs = [{ ref: 'refs/heads/footer', from, to, rewritesHistory: false, taskId }];
      ask(id, aPush({ refs, commits: [{ sha: to, subject: 'Words' }] }));
      const { verdict } = add(id, 'approval.answered', { verdict: 'granted', by: 'ada', ...answer }).data;
      if (verdict !== 'granted') return;
      const ending = { approvalId: id, landed: true, sha: to, ...landing };
      if (!bot) log.task('landing-ended', ending);
      add(id, 'approval.settled', { succeeded: ending.landed, summary: 'No answer.' });
    },
    open(sha, number = 7) {
      const [id, url] = [`pull-${number}`, `https://github.com/${repo}/pull/${number}`];
      ask(id, { kind: 'pull-request', repo, head: 'footer', base: 'main', sha, title: 'T', body: 'a.b', taskId });
      add(id, 'approval.answered', { verdict: 'granted', by: 'ada' });
      if (!bot) log.task('pull-request-linked', { number, url, sha });
      add(id, 'approval.settled', { succeeded: true, summary: '', url });
    },
    verify(jobId, sha, more = {}) {
      log.task('job-added', { jobId, kind: 'verifier', requester: 'ada', places: 1, sha });
      log.task('verdict-reported', { jobId, sha, result: 'pass', summary: 'Fine.', ...more });
    },
  };
  for (const [id, name] of Object.entries({ ada: 'Ada', ben: 'Ben' })) {
    add(id, 'person.registered', { name });
    add(id, 'person.signed-in', { github: { login: `${id}-gh`, id: events.length } });
  }
  const filing = { projectId: 'shop', title: 'Footer', requester: 'ada', conversationId: 'c', number: 1, repo };
  log.file = (cause?) => log.task('opened', { ...filing, branch: 'footer', detail: 'shop.d' }, cause);
  return log;
}

function anOpenPull() {
  const log = aLog();
  log.file();
  log.push('p1', undefined, A);
  log.open(A);
  return log;
}

const after = ({ id, actor, correlationId }) => ({ causationId: `a-reactor:${id}`, actor, correlationId });
const during = ({ id, agent }) => ({ causationId: 'call', correlationId: id, actor: `${agent.kind} for ada` });
const moves = (receipt) => receipt.moves.map(({ head, approved }) => `${head[0]} ${approved?.login ?? 'outside'}`);

describe('a receipt', () => {
  test('tells a deputy and a grant from the requester, and counts what was declined', () => {
    const log = anOpenPull();
    log.push('p2', A, B, { answer: { by: 'ben' } });
    log.push('p3', B, C, { answer: { verdict: 'denied' } });
    log.push('p4', B, C, { answer: { by: 'ben', underGrant: { id: 'p2', by: 'ben', at: time(1) } } });
    expect(log.receipt()).toMatchObject({
      asked: { login: 'ada-gh' },
      opened: { login: 'ada-gh' },
      declined: 1,
      moves: [
        { head: A, commits: [A], approved: { login: 'ada-gh', at: time(7), asDeputy: false, grantedAt: undefined } },
        { head: B, approved: { login: 'ben-gh', asDeputy: true, grantedAt: undefined } },
        { head: C, approved: { login: 'ben-gh', asDeputy: true, grantedAt: time(1) } },
      ],
    });
  });

  test.each([
    ['is seen on GitHub', (log) => log.task('head-moved', { sha: B }), ['b outside']],
    ['only the next push shows', (log) => log.push('p2', B, C), ['b outside', 'c ada-gh']],
    ['follows a landing at once', (log) => log.push('p2', A, B, { landing: { sha: C } }), ['b ada-gh', 'c outside']],
    [
      'is merged unseen',
      (log) => log.task('pull-request-ended', { number: 7, state: 'merged', sha: B }),
      ['b outside'],
    ],
  ])('shows a push from outside that %s', (_, happen, expected) => {
    const log = anOpenPull();
    happen(log);
    expect(moves(log.receipt())).toEqual(['a ada-gh', ...expected]);
  });

  test('lists an approved push that GitHub never answered only once it arrives, and as approved', () => {
    const log = anOpenPull();
    log.push('p2', A, B, { landing: { landed: false, sha: undefined, unanswered: true } });
    expect(moves(log.receipt())).toEqual(['a ada-gh']);
    log.task('head-moved', { sha: B });
    expect(moves(log.receipt())).toEqual(['a ada-gh', 'b ada-gh']);
    expect(log.told().at(-1)).toBe('Adjutant found that the approved push of bbbbbbb had arrived after all');
  });

  test('keeps a verdict stale when its commit comes back, and calls only the last one current', () => {
    const log = anOpenPull();
    log.verify('v1', A);
    for (const sha of [B, A]) log.task('head-moved', { sha });
    log.verify('v2', A, { result: 'issues' });
    log.verify('v3', A, { screenshots: ['s'] });
    expect(log.receipt().verifications).toMatchObject([
      { standing: 'stale', testsOnly: true },
      { standing: 'replaced', result: 'issues' },
      { standing: 'current', testsOnly: false },
    ]);
    log.task('pull-request-ended', { number: 7, state: 'merged', sha: C, mergedBy: 'ben-gh' });
    expect(log.receipt()).toMatchObject({ head: C, ended: { state: 'merged', login: 'ben-gh' } });
    expect(log.receipt().verifications.at(-1).standing).toBe('stale');
  });

  test('keeps a Mark done after the task reopens', () => {
    const log = anOpenPull();
    log.task('status-changed', { status: 'done' });
    log.task('marked-done', { by: 'ben', at: time(1), head: A, verdict: { result: 'pass', sha: A, stale: true } });
    expect(log.receipt().override).toMatchObject({ login: 'ben-gh', passed: false, stands: true });
    log.task('status-changed', { status: 'in_progress' });
    expect(log.receipt().override.stands).toBe(false);
  });

  test('names people by the account they had then, and only those who took the task on', () => {
    const log = anOpenPull();
    log.add('ada', 'person.signed-in', { github: { login: 'other', id: 9 } });
    log.push('p2', A, B);
    log.task('reassigned', { requester: 'ben', by: 'ada', moved: false });
    expect(moves(log.receipt())).toEqual(['a ada-gh', 'b other']);
    expect(log.receipt()).toMatchObject({ asked: { login: 'ada-gh' }, handovers: [] });
    log.task('taken-over', { requester: 'ben' });
    expect(log.receipt().handovers).toMatchObject([{ login: 'ben-gh' }]);
  });

  test("of a bot leaves out another life of the branch's name", () => {
    const log = aLog({ bot: true });
    log.push('p1', undefined, A);
    log.open(A, 7);
    log.push('p2', undefined, B);
    log.open(C, 8);
    const receipts = openingsIn(log.story()).map((one) => botReceipt(lifeOfBranch(log.story(), one), one));
    expect(receipts.map(moves)).toEqual([['a ada-gh'], ['b ada-gh', 'c outside']]);
  });
});

describe('a timeline', () => {
  test('follows each cause through the events that it leaves out', () => {
    const log = aLog();
    const asked = aTurn({ messageTs: '1.1' });
    const step = aTurn({ agent: { kind: 'coordinator', projectId: 'shop' } });
    const run = { jobId: 'e', runId: engineer.id, projectId: 'shop' };
    log.add('lane', 'lane.turn-queued', { turn: asked, ahead: 0 });
    const awaited = log.task('step-awaited', { turnId: step.id }, after(log.file(during(asked))));
    log.add('lane', 'lane.turn-queued', { turn: step, ahead: 0 }, after(awaited));
    log.task('job-added', { jobId: 'e', kind: 'engineer', requester: 'ada', places: 1 }, during(step));
    log.task('run-queued', { ...run, places: 1, resumed: false }, { ...during(step), sequence: log.events.length });
    const started = log.task('run-started', { ...run, notes: [] }, after({ id: 'event-999-0', actor: 'ben' }));
    log.add('lane', 'lane.turn-queued', { turn: engineer, ahead: 0 }, after(started));
    const ended = log.add('lane', 'lane.turn-ended', { turn: engineer, outcome: { status: 'failed' } });
    log.task('job-ended', { jobId: 'e', outcome: { status: 'failed', reason: 'No\ndisk.' } }, after(ended));
    expect(log.told()).toEqual([
      'Ada wrote to their bot in Slack',
      "Ada's bot filed task #1 for Ada: “Footer” ← 1",
      'The coordinator took a turn ← 2',
      'The coordinator sent an engineer ← 3',
      'The engineer started ← 4',
      'The engineer failed: No disk. ← 5',
    ]);
  });

  test("puts a push under a grant down to the grant, and no reactor's step down to a person", () => {
    const log = aLog();
    log.file();
    log.push('p1', undefined, A, { answer: { by: 'ben' } });
    log.push('p2', A, B, { answer: { by: 'ben', underGrant: { id: 'p1', by: 'ben', at: time(1) } } });
    const abandoned = log.task('status-changed', { status: 'abandoned' }, { actor: 'ben' });
    log.task('retitled', { title: 'Gone' }, after(abandoned));
    expect(log.told().slice(2)).toEqual([
      'Ben approved the push of aaaaaaa, as a deputy for Ada ← 2',
      'Adjutant pushed aaaaaaa ← 3',
      'The engineer asked to push bbbbbbb (1 commit)',
      "Adjutant let the push of bbbbbbb through under Ben's approval for the task ← 3",
      'Adjutant pushed bbbbbbb ← 6',
      'Ben abandoned the task',
      'Adjutant renamed the task to “Gone” ← 8',
    ]);
  });

  test('puts what a command did down to the news that it stored', () => {
    const log = aLog();
    log.file();
    const together = (first, type, data) => log.task(type, data, { sequence: first.sequence });
    const reading = { sha: A, checks: 'failed', names: ['ci'], merge: 'clean', base: 'main', firstSeenAt: time(1) };
    together(log.task('readiness-changed', reading), 'sent-back', { key: 'k', cause: 'check', note: 'shop.note' });
    log.task('readiness-changed', { ...reading, merge: 'unknown' });
    const merged = log.task('pull-request-ended', { number: 7, state: 'merged', sha: A, mergedBy: 'gus' });
    together(merged, 'status-changed', { status: 'merged' });
    expect(log.told().slice(1)).toEqual([
      'GitHub showed failed checks (“ci”) for aaaaaaa',
      'Adjutant sent the task back to work for a failed check ← 2',
      'gus merged pull request #7 at aaaaaaa',
      'Adjutant closed the task as merged ← 4',
    ]);
  });

  test('tells an event that has no wording by its name', () => {
    const log = aLog();
    log.events.push({ ...log.file(), id: 'event-9-0', type: 'task.moon-landed', actor: 'ben' });
    expect(log.told().at(-1)).toBe('Ben recorded: task moon landed');
  });
});
