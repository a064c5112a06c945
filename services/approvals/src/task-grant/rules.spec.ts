import { expect, test } from '@jest/globals';
import { AnswerApproval, EndGrant, RemindApprover, RequestApproval } from '#contracts';
import { aPush, aTurn, shaOf } from '../../../../test/support/examples.js';
import { approval } from '../approval.js';
import { covers, lapseOf, mayOffer, mayRevoke } from './rules.js';

const at = '2026-01-01T09:00:00.000Z';
const [repo, branch] = ['acme/shop', 'adjutant/task-1'];
const agent = { kind: 'engineer', projectId: 'shop', taskId: 't1', jobId: 'j1', resumed: false };
const turn = aTurn({ id: 'run', agent });
const people = { holder: 'ada', approver: 'ada', by: 'ada' };
const grant = { taskId: 't1', number: 1, repo, branch, workspaceId: 'acme', moves: 0, at, ...people };
const jobs = [{ status: 'working', runIds: ['run'] }];
const standing = (task = {}, workspace = {}) => ({
  task: { id: 't1', repo, branch, status: 'in_progress', requester: 'ada', jobs, ...task },
  workspace: { owner: 'olga', members: ['olga', 'ada', 'ben', 'cy'], deputies: ['ben'], ...workspace },
});
const forward = { ref: `refs/heads/${branch}`, from: shaOf('a'), to: shaOf('b'), rewritesHistory: false, taskId: 't1' };
const push = (ref = {}, fields = {}) => ({ turn, action: aPush({ refs: [{ ...forward, ...ref }], ...fields }) });
const draft = { turn, action: { kind: 'pull-request', repo, head: branch } };

test('a grant covers the draft pull request, and fast-forwards even if they change dependencies', () => {
  for (const request of [draft, push(), push({}, { dependencyPaths: ['package.json'] })]) {
    expect(covers(grant, request, standing())).toBe(true);
  }
});

test.each([
  ['rewritten history', push({ rewritesHistory: true })],
  ['a delete', push({ to: undefined })],
  ['a branch that someone deleted', push({ from: undefined })],
  ['the default branch', push({}, { defaultBranch: branch })],
  ['a sensitive path', push({}, { sensitivePaths: ['CODEOWNERS'] })],
  ['another branch', push({ ref: 'refs/heads/other' })],
  ['a tag beside the branch', push({}, { refs: [forward, { ...forward, ref: 'refs/tags/v1' }] })],
  ['another repo', push({}, { repo: 'acme/other' })],
  ["a bot's push to the branch", { ...push(), turn: aTurn({ id: 'run' }) }],
  ["another member's job", { ...push(), turn: { ...turn, requester: 'cy' } }],
  ['a stopped job', push(), { jobs: [{ status: 'stopped', runIds: ['run'] }] }],
  ['a second pull request', draft, { pullRequest: { number: 2 } }],
  ['a call', { turn, action: { kind: 'call' } }],
])('a grant does not cover %s', (_what, request, task = {}) => {
  expect(covers(grant, request, standing(task))).toBe(false);
});

test.each([
  ['revoked', { ended: { why: 'revoked' } }, {}, {}],
  ['task-closed', {}, { status: 'done' }, {}],
  ['task-closed', {}, { status: 'abandoned' }, {}],
  ['changed-hands', {}, { requester: 'cy' }, {}],
  ['changed-hands', {}, { moves: 2 }, {}],
  ['turned-off', {}, {}, { grantsOff: true }],
  ['member-left', { by: 'ben' }, {}, { members: ['olga', 'ben'] }],
  ['member-left', { by: 'ben' }, {}, { members: ['olga', 'ada'] }],
  ['deputy-removed', { by: 'ben' }, {}, { deputies: [] }],
])('a grant lapses as %s with %j, %j and %j', (why, fields, task, workspace) => {
  expect(lapseOf({ ...grant, ...fields }, standing(task, workspace))).toBe(why);
  expect(covers({ ...grant, ...fields }, push(), standing(task, workspace))).toBe(false);
});

test("only a push to the task's branch offers a grant, and only while grants are on", () => {
  expect(mayOffer(push({ from: undefined }), standing())).toBe(true);
  expect(mayOffer(push(), standing({}, { grantsOff: true }))).toBe(false);
  for (const request of [draft, push({ to: undefined })]) expect(mayOffer(request, standing())).toBe(false);
});

test('the approver, a deputy and the owner may revoke', () => {
  const allowed = ['ada', 'ben', 'olga', 'cy', 'stranger'].filter((person) => mayRevoke(person, grant, standing()));
  expect(allowed).toEqual(['ada', 'ben', 'olga']);
});

const request = (fields = {}) => new RequestApproval('a1', { ...push(), parkAt: at, expiresAt: at, ...fields });
const answer = (fields = {}) => new AnswerApproval('a1', { verdict: 'granted', by: 'ada', ...fields });
const forTask = answer({ forTask: true, grant });
const offering = request({ offersGrant: true });

/** The events of the last command. */
function after(...commands) {
  let state, events;
  for (const command of commands) state = (events = approval.decide(state, command)).reduce(approval.evolve, state);
  return events;
}

test('a covered push is recorded with its commits, who granted it and when', () => {
  const underGrant = { id: 'a0', by: 'ben', at };
  expect(after(request({ underGrant }))).toMatchObject([
    { type: 'approval.requested', data: { action: push().action } },
    { type: 'approval.answered', data: { verdict: 'granted', by: 'ben', underGrant } },
  ]);
});

test('a grant is given once, only where it is offered, and not after a plain Approve', () => {
  expect(after(offering, forTask)).toMatchObject([{ data: { grant } }]);
  expect(after(offering, forTask, forTask)).toEqual([]);
  expect(() => after(request(), forTask)).toThrow('cannot be approved for a whole task');
  expect(() => after(offering, answer(), forTask)).toThrow('later ones still ask');
});

test('a grant ends once, and taking its approval back ends it too', () => {
  const end = new EndGrant('a1', { why: 'turned-off' });
  expect(after(offering, forTask, end, end)).toEqual([]);
  const [ended] = after(offering, forTask, { type: 'approval.defer', data: {} }, answer({ verdict: 'denied' }));
  expect(ended).toEqual({ type: 'approval.grant-ended', data: { why: 'revoked', by: 'ada' } });
});

test("a deputy answers for a job's push, but not for a bot's", () => {
  const asDeputy = answer({ by: 'ben', asDeputy: true });
  expect(after(request(), asDeputy)).toEqual([{ type: 'approval.answered', data: { verdict: 'granted', by: 'ben' } }]);
  expect(() => after(request({ turn: aTurn() }), asDeputy)).toThrow('Only the person who asked');
});

test('a card is reminded of once, and only while it waits', () => {
  const remind = new RemindApprover('a1', {});
  expect(after(request(), remind)).toHaveLength(1);
  expect(after(request(), remind, remind)).toEqual([]);
  expect(after(request(), answer(), remind)).toEqual([]);
});
