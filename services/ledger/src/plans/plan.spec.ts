import { describe, expect, test } from '@jest/globals';
import { EndRevision, FailStart, OrphanPlan, RecordPlanCard } from '#contracts';
import { scenario } from '#eventing';
import { aCheckpoint, aStep, drafting, observing, PLAN, proposing } from '../../../../test/support/plan-orders.js';
import { AttachNote, CloseAmendment, CloseCheckpoint, CloseNote, DropPlan, OweRevision } from './commands.js';
import { ReopenDraft, ReplaceDraft, RetryRun, StartRun, StopRun } from './commands.js';
import { plan } from './plan.js';
import { MAX_RUNNING_STEPS } from './schedule.js';
import { needsOf, viewOf } from './view.js';

const { given, event } = scenario(plan);
const DIAMOND = [aStep('a'), aStep('b', 'a'), aStep('c', 'a'), aStep('d', 'b c')];
const GATED = [aStep('a'), aCheckpoint('gate', 'a'), aStep('b', 'gate')];
const [by, text] = ['ada', 'shop.text'];

const approve = (version = 1, who = by) => new StartRun(PLAN, { by: who, version });
const revise = (steps, fields = {}) => new ReplaceDraft(PLAN, { by, title: 'Checkout', steps, ...fields });
const note = (noteId, fields = {}) => new AttachNote(PLAN, { by: 'ben', noteId, text, ...fields });
const giveBack = (fields = {}) => new ReopenDraft(PLAN, { by, noteId: 'why', text, ...fields });
const answer = (fields) => new CloseCheckpoint(PLAN, { by, stepId: 'gate', attempt: 1, approved: true, ...fields });
const [stop, retry] = [new StopRun(PLAN, { by: 'ben' }), new RetryRun(PLAN, { by })];
const done = (id, digit?, attempt?) => observing(id, 'done', digit, attempt);
const insert = (step, ...before) => ({ op: 'insert', step, before });
const reword = (id, after) => ({ op: 'change', step: aStep(id, after, { words: 'shop.other' }) });

const draft = (steps = DIAMOND, fields = {}) => given().after(drafting(steps, fields));
const running = (steps = DIAMOND) => draft(steps).after(approve());
const view = ({ state }) => viewOf(PLAN, state);
const stepOf = (history, id) => view(history).steps.find((step) => step.id === id);
const standing = (history) => [view(history).status, ...view(history).steps.map(({ status }) => status)].join(' ');
const needs = ({ state }) => needsOf(PLAN, state).map(({ kind }) => kind);
const basesOf = (history, id) =>
  stepOf(history, id)
    .attempts.at(-1)
    .bases.map(({ stepId, sha }) => stepId + sha[0]);
function deciding(history, amendmentId, approved = true) {
  const { digest } = view(history).amendments.find((each) => each.amendmentId === amendmentId);
  return new CloseAmendment(PLAN, { by, amendmentId, approved, digest });
}
const decided = (history, ...how) => history.after(deciding(history, ...how));
const amended = (history, ...changes) => decided(history.after(proposing('m1', changes)), 'm1');
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe('a draft', () => {
  test('runs nothing until its requester approves the version they saw, once', () => {
    expect([standing(draft()), needs(draft())]).toEqual(['draft pending pending pending pending', ['approval']]);
    draft().when(approve(1, 'ben')).thenRefused('not-yours');
    draft().after(revise(GATED)).when(approve()).thenRefused('plan-changed');
    expect(standing(running())).toBe('running running pending pending pending');
    running().when(approve()).thenNothing();
    running().when(revise(GATED)).thenRefused('plan-running');
  });

  test('keeps its version when a revision changes nothing', () => draft().when(revise(DIAMOND)).thenNothing());

  test('moves a note on a removed step to the plan, and resolves none by itself', () => {
    const revised = draft().after(note('n1', { stepId: 'd' }), note('n2', { stepId: 'b' }), revise(GATED));
    expect(view(revised.after(new CloseNote(PLAN, { by, noteId: 'n2' }))).notes).toEqual([
      { noteId: 'n1', by: 'ben', text, wasOn: { id: 'd', title: 'Step d' } },
      { noteId: 'n2', by: 'ben', text, stepId: 'b', resolvedBy: by },
    ]);
    revised.when(note('n3', { stepId: 'z' })).thenRefused('unknown-step');
  });

  test('waits on the coordinator from feedback until that turn ends', () => {
    const ask = (turnId) => new OweRevision(PLAN, { by, turnId });
    draft().when(ask('t1')).thenRefused('no-notes');
    const asked = draft().after(note('n1'), ask('t1'));
    expect([view(asked).revising, needs(asked)]).toEqual([true, []]);
    asked.when(ask('t2')).thenNothing();
    const end = new EndRevision(PLAN, { turnId: 't1' });
    expect(needs(asked.after(end))).toEqual(['approval']);
    asked.after(revise(GATED)).when(end).thenNothing();
    expect(view(asked.after(note('n2', { revise: true }), revise(GATED))).revising).toBe(true);
  });

  test('is refused if it would outgrow a message while it runs', () => {
    const firsts = many(70, (at) => aStep(`a${at}`));
    const all = firsts.map(({ id }) => id).join(' ');
    const seconds = (after) => many(70, (at) => aStep(`b${at}`, after));
    given()
      .when(drafting([...firsts, ...seconds(all)]))
      .thenRefused('too-large');
    expect(view(draft([...firsts, aStep('join', all), ...seconds(`join ${all}`)])).steps).toHaveLength(141);
  });
});

describe('a running plan', () => {
  test('starts each step from the commits before it, and ends', () => {
    const joined = running().after(done('a', '1'), done('c', '3'), done('b', '2'));
    expect(['a', 'b', 'd'].map((id) => basesOf(joined, id))).toEqual([[], ['a1'], ['b2', 'c3']]);
    expect(standing(joined.after(done('d', '4')))).toBe('done done done done done');
  });

  test('looks through a step with no commit, and leaves out a base that another holds unless it has moved', () => {
    const started = running().after(done('a', '1'), done('b'));
    expect(basesOf(started.after(done('c', '3')), 'd')).toEqual(['c3']);
    expect(basesOf(started.after(done('a', '9'), done('c', '3')), 'd')).toEqual(['c3', 'a9']);
  });

  test('skips what depends on a failed step, and fails once the rest has ended', () => {
    const failing = running().after(done('a'), observing('b', 'failed'));
    expect(standing(failing)).toBe('running done failed running skipped');
    const failed = failing.after(done('c'));
    expect([view(failed).status, needs(failed)]).toEqual(['failed', ['failed']]);
    expect(standing(amended(failed, { op: 'replay', id: 'b' }))).toBe('running done running done pending');
  });

  test('holds back what has not begun while an ancestor has reopened', () => {
    const reopened = running().after(done('a'), observing('a', 'running'), done('b'), done('c'));
    expect(standing(reopened)).toBe('running running done done pending');
    expect(stepOf(reopened.after(done('a')), 'd').status).toBe('running');
  });

  test('starts a bounded number at once', () => {
    const wide = running(many(MAX_RUNNING_STEPS + 2, (at) => aStep(`s${at}`)));
    const waiting = (history) => view(history).steps.filter(({ status }) => status === 'pending').length;
    expect([waiting(wide), waiting(wide.after(done('s0')))]).toEqual([2, 1]);
  });

  test('retries a failed start as the same attempt, once', () => {
    const stuck = running().after(new FailStart(PLAN, { stepId: 'a', attempt: 1, reason: 'No computer' }));
    expect(needs(stuck)).toEqual(['start-failed']);
    stuck.when(retry).thenEmits(event('plan.start-retried', { stepId: 'a', attempt: 1, by }));
    stuck.after(retry).when(retry).thenNothing();
    stuck
      .after(proposing('m1', [reword('d', 'b c')]))
      .when(retry)
      .thenRefused('plan-paused');
  });

  test('waits at a checkpoint for its requester, who needs a note to reject it', () => {
    const waiting = running(GATED).after(done('a', '1'));
    expect(needs(waiting)).toEqual(['checkpoint']);
    waiting.when(answer({ by: 'ben' })).thenRefused('not-yours');
    waiting.when(answer({ approved: false })).thenRefused('note-needed');
    waiting.after(stop).when(answer({})).thenRefused('plan-stopped');
    expect(standing(waiting.after(answer({ approved: false, note: text })))).toBe('failed done failed skipped');
    const passed = waiting.after(answer({}));
    expect(basesOf(passed, 'b')).toEqual(['a1']);
    passed.when(answer({})).thenNothing();
    passed.when(answer({ approved: false, note: text })).thenRefused('already-decided');
  });

  test('stops, keeps what ends meanwhile, and resumes', () => {
    expect(standing(running().after(stop))).toBe('stopped stopped pending pending pending');
    const stopped = running().after(stop, done('a'));
    expect(standing(stopped)).toBe('stopped done pending pending pending');
    expect(standing(stopped.after(retry))).toBe('running done running running pending');
  });

  test('goes back to planning once stopped, and redoes only what the approved revision changed', () => {
    const started = running().after(done('a'), done('b'));
    started.when(giveBack()).thenRefused('plan-running');
    const revised = started.after(stop, giveBack(), revise([aStep('a'), reword('b', 'a').step, aStep('c', 'a')]));
    expect([standing(revised), view(revised).notes.length]).toEqual(['draft done done stopped', 1]);
    expect(view(revised.after(approve(3))).steps.map(({ attempts }) => attempts.length)).toEqual([1, 2, 1]);
  });

  test('tries a failed step again, and asks at a rejected checkpoint again, when it is approved anew', () => {
    const failed = running().after(done('a'), observing('b', 'failed'), done('c'));
    expect(view(failed.after(giveBack())).superseded).toMatchObject([{ id: 'b' }]);
    const again = failed.after(giveBack(), approve(2));
    expect(standing(again)).toBe('running done running done pending');
    expect(stepOf(again, 'b').attempts).toMatchObject([{ status: 'failed', superseded: true }, { attempt: 2 }]);
    const rejected = running(GATED).after(done('a'), answer({ approved: false, note: text }));
    expect(standing(rejected.after(giveBack(), approve(2)))).toBe('running done waiting pending');
    const builtOn = running().after(done('a'), done('b'), done('c'), done('d'), observing('a', 'failed'));
    expect(standing(builtOn.after(giveBack(), approve(2)))).toBe('failed failed done done done');
  });

  test('tries a failed step again when all that was built on it has failed too', () => {
    const closed = running(GATED).after(done('a', '1'), observing('a', 'failed'));
    const rejected = closed.after(answer({ approved: false, note: text }));
    expect(standing(rejected.after(giveBack(), approve(2)))).toBe('running running pending pending');
    const forked = running().after(done('a'), done('c'), observing('b', 'failed'), observing('a', 'failed'));
    expect(view(forked.after(giveBack())).superseded).toMatchObject([{ id: 'b' }]);
  });

  test('leaves its thread and its conversation when it is taken over, and only then', () => {
    const thread = { channel: 'dm-ada', ts: '1.1' };
    const stopped = draft(DIAMOND, { thread }).after(new RecordPlanCard(PLAN, { thread }), approve(), stop);
    expect(view(stopped.after(giveBack()))).toMatchObject({ thread, cardThread: thread, conversationId: 'c1' });
    const taken = view(stopped.after(giveBack({ by: 'ben', departed: by })));
    expect([taken.thread, taken.cardThread]).toEqual([undefined, undefined]);
    expect(taken.conversationId).not.toBe('c1');
  });

  test('stops when its requester leaves, and only then may another member take it over or discard it', () => {
    running()
      .when(new OrphanPlan(PLAN, { personId: 'ben' }))
      .thenNothing();
    const orphan = running().after(new OrphanPlan(PLAN, { personId: by }));
    orphan.when(giveBack({ by: 'ben' })).thenRefused('not-yours');
    const taken = orphan.after(giveBack({ by: 'ben', departed: by }));
    expect(view(taken).requester).toBe('ben');
    const drop = new DropPlan(PLAN, { by: 'cleo', departed: by });
    taken.when(drop).thenRefused('not-yours');
    expect(view(orphan.after(drop)).status).toBe('discarded');
  });
});

describe('an amendment', () => {
  const paused = running().after(proposing('m1', [insert(aStep('x', 'a'), 'b')]));

  test('pauses the plan until it is decided', () => {
    const held = paused.after(done('a'));
    expect([standing(held), needs(held)]).toEqual(['paused done pending pending pending', ['amendment']]);
    expect(standing(decided(held, 'm1', false))).toBe('running done running running pending');
    expect(stepOf(decided(held, 'm1'), 'b')).toMatchObject({ depends_on: ['a', 'x'], status: 'pending' });
  });

  test.each([
    [insert(aStep('a')), 'already a step "a"'],
    [insert(aStep('x', 'd'), 'a'), 'a → x → d → b → a'],
    [insert(aStep('x'), 'z'), 'no step "z"'],
    [{ op: 'replay', id: 'd' }, 'has not begun'],
    [{ op: 'change', step: aStep('d', 'c b') }, 'would change nothing'],
  ])('is refused if it does not fit (%#)', (change, words) => {
    expect(() => running().after(proposing('m1', [change]))).toThrow(words);
  });

  test("comes only from a present step's agents", () => {
    const from = (taskId) => proposing('m1', [reword('a')], { proposer: { kind: 'engineer', taskId } });
    running().when(from('other')).thenRefused('not-a-step');
    expect(view(running().after(from(stepOf(running(), 'a').attempts[0].taskId))).status).toBe('paused');
  });

  test('keeps the results that it supersedes, and ignores their tasks afterwards', () => {
    const after = amended(running().after(done('a', '1'), done('b', '2')), reword('a'), { op: 'remove', id: 'b' });
    expect(standing(after)).toBe('running running pending pending');
    expect(stepOf(after, 'd').depends_on).toEqual(['a', 'c']);
    const kept = { status: 'done', superseded: true, commit: { verified: true } };
    expect(stepOf(after, 'a').attempts).toMatchObject([kept, { attempt: 2, status: 'running' }]);
    expect(view(after).removed).toMatchObject([{ id: 'b', attempts: [kept] }]);
    after.when(done('a', '1')).thenNothing();
  });

  test('is not approved once it would do more than was shown', () => {
    const proposed = running().after(proposing('m1', [reword('a')]));
    proposed.after(done('a')).when(deciding(proposed, 'm1')).thenRefused('plan-changed');
  });

  test('lapses when another changes its step or its ground, and otherwise stays open', () => {
    const others = [reword('b', 'a'), insert(aStep('x')), insert(aStep('z'), 'b')];
    const open = paused.after(...others.map((change, at) => proposing(`o${at}`, [change])));
    expect(
      view(decided(open, 'm1'))
        .amendments.map(({ status }) => status)
        .join(),
    ).toBe('approved,lapsed,lapsed,open');
    const crossed = running().after(
      proposing('m1', [{ op: 'remove', id: 'c' }]),
      proposing('m2', [insert(aStep('y', 'c'))]),
    );
    expect(view(decided(crossed, 'm1')).amendments[1].whyLapsed).toContain('"c", which is not a step');
  });
});

describe('policy', () => {
  const policyOf = (onlySaved = false) => ({
    by: 'owner',
    policy: { plans: { maxSteps: 3, onlySaved }, amendments: { ops: ['insert', 'change', 'remove'], perPlan: 2 } },
  });
  const policy = policyOf();
  const statusAfter = (history, changes, fields = {}) =>
    view(history.after(proposing('m9', changes, { policy, ...fields }))).amendments.at(-1).status;

  test('approves a small draft, as the owner who set it', () => {
    expect(view(draft(GATED, { policy }))).toMatchObject({
      status: 'running',
      approval: { by: 'owner', policy: true },
    });
    expect(view(draft(GATED, { policy: policyOf(true), source: 'saved' })).status).toBe('running');
    expect(view(draft().after(revise(GATED, { policy }))).status).toBe('running');
  });

  test.each([
    ['too many steps', () => draft(DIAMOND, { policy })],
    ['not saved', () => draft(GATED, { policy: policyOf(true), source: 'imported' })],
    ['saved, then revised', () => draft(DIAMOND, { source: 'saved' }).after(revise(GATED, { policy: policyOf(true) }))],
    ['a note', () => draft().after(note('n1'), revise(GATED, { policy }))],
    ["another member's revision", () => draft().after(revise(GATED, { policy, by: 'ben' }))],
    ['a checkpoint dropped', () => draft(GATED).after(revise([aStep('a')], { policy }))],
    [
      'a checkpoint dropped in the revision before',
      () => draft(GATED).after(revise([aStep('a')], { policy }), revise([aStep('a')], { policy, title: 'New' })),
    ],
    [
      "another member's revision before",
      () => draft().after(revise(GATED, { policy, by: 'ben' }), revise(GATED, { policy, title: 'New' })),
    ],
    ['returned', () => running().after(stop, giveBack(), revise(GATED, { policy }))],
  ])('leaves a draft to a person: %s', (_why, history) => expect(view(history()).status).toBe('draft'));

  test('approves forward amendments, up to its limit', () => {
    const forward = (id) => proposing(id, [insert(aStep(id, 'a'), 'd')], { policy });
    const after = running().after(done('a'), forward('x'), forward('y'), forward('z'));
    expect(view(after).amendments.map(({ status }) => status)).toEqual(['approved', 'approved', 'open']);
    expect(statusAfter(running(GATED), [reword('b', 'gate')])).toBe('approved');
  });

  test('leaves to a person what touches finished work, weakens a checkpoint, or was declined', () => {
    const declined = decided(running().after(proposing('m1', [reword('a')])), 'm1', false);
    const statuses = [
      statusAfter(running().after(done('a')), [{ op: 'change', step: aStep('a', '', { title: 'New' }) }]),
      statusAfter(running().after(done('a'), done('b'), observing('a', 'running')), [reword('a')]),
      statusAfter(running().after(done('a', '1'), observing('a', 'running')), [{ op: 'remove', id: 'a' }]),
      statusAfter(running(GATED), [{ op: 'remove', id: 'gate' }]),
      statusAfter(running(GATED), [reword('b', 'a')]),
      statusAfter(running(GATED), [{ op: 'remove', id: 'b' }, insert(aStep('b2', 'a'))]),
      statusAfter(running(), [reword('a')], { by: 'ben' }),
      statusAfter(running().after(stop), [reword('a')]),
      statusAfter(declined, [reword('a')]),
    ];
    expect(statuses).toEqual(statuses.map(() => 'open'));
  });

  test('leaves to a person what was declined before its step began', () => {
    const declined = decided(running().after(proposing('m1', [reword('b', 'a')])), 'm1', false);
    expect(statusAfter(declined.after(done('a')), [reword('b', 'a')])).toBe('open');
    expect(statusAfter(declined.after(done('a')), [reword('c', 'a')])).toBe('approved');
  });
});
