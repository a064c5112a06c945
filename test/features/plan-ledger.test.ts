import { expect, test } from '@jest/globals';
import { AddPlanNote, AnswerCheckpoint, ApprovePlan, DecideAmendment, DeleteProject, DiscardPlan } from '#contracts';
import { ExportPlan, ExportPlans, FindPlan, FindPlanPolicy, ListPlanNeeds, ListPlans, PlanFile } from '#contracts';
import { ProposeAmendment, SetPlanPolicy, StopPlan } from '#contracts';
import { causedBy } from '#eventing';
import { aStep, usePlans } from '../support/plans.js';

const rig = usePlans();
const { send } = rig;

/** Plans of checkpoints run without a task, so all that these tests read is decided by the time an order returns. */
const aGate = (id, depends_on = [], more = {}) => aStep(id, depends_on, { kind: 'checkpoint', ...more });
const refused = (work, code, words = '') =>
  expect(work).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
const needsIn = async (projectId) =>
  (await send(new ListPlanNeeds({ requester: 'ada' })))
    .filter(({ plan }) => plan.projectId === projectId)
    .map(({ kind, plan }) => `${kind} ${plan.number}`);

test('plans are numbered without gaps, found, listed and exported, and go with their project', async () => {
  const projectId = await rig.aProject();
  const draft = (steps, origin = {}) => rig.draft(steps, { projectId, ...origin });
  await refused(draft([aStep('a', ['b']), aStep('b', ['a'])]), 'invalid-plan', 'a → b → a');
  await refused(draft([aStep('a')], { requester: 'cleo' }), 'unknown-project');
  const first = await draft([aStep('b', ['a'], { title: 'Nul \0' }), aStep('a')]);
  const chain = Array.from({ length: 250 }, (_, at) => aStep(`s${at}`, at ? [`s${at - 1}`] : []));
  const second = await draft(chain);
  expect(await send(new FindPlan({ projectId, number: 2 }))).toEqual(second);
  expect(await send(new FindPlan({ projectId, number: 2 ** 40 }))).toBeUndefined();
  expect(await needsIn(projectId)).toEqual(['approval 1', 'approval 2']);

  await send(new DiscardPlan({ planId: second.id, by: 'ada' }));
  const list = (filter) => send(new ListPlans({ projectIds: [projectId], ...filter }));
  expect(await list({ size: 1, page: 9 })).toMatchObject({ total: 2, page: 1, plans: [{ number: 1, steps: 2 }] });
  expect(await list({ statuses: ['discarded'] })).toMatchObject({ plans: [{ number: 2 }] });
  expect(await list({ requester: 'ben' })).toMatchObject({ total: 0 });

  const file = PlanFile.parse(await send(new ExportPlan({ planId: first.id })));
  expect(file).toMatchObject({ goal: 'Customers can pay.', steps: [aStep('a'), aStep('b', ['a'])] });
  expect((await draft(file.steps)).steps).toEqual(first.steps);
  expect((await send(new ExportPlans({}))).rows).toMatchObject([{ id: first.id, status: 'draft' }]);

  await send(new DeleteProject({ projectId, by: 'ada' }));
  expect(await needsIn(projectId)).toEqual([]);
  expect((await send(new ExportPlans({}))).rows).toEqual([]);
});

test('only its requester decides on a plan, and orders that race or repeat count once', async () => {
  const fields = [{ name: 'colour', label: 'Colour', required: true, choices: ['red', 'blue'] }];
  const { id: planId, projectId } = await rig.draft([aGate('a', [], { fields }), aGate('b', ['a'])]);
  const approve = (by) => send(new ApprovePlan({ planId, by, version: 1 }));
  const note = (noteId, by = 'ben') => send(new AddPlanNote({ planId, by, noteId, text: 'Mind the tax.' }));
  await refused(approve('cleo'), 'unknown-plan');
  await refused(note('n0', 'cleo'), 'unknown-plan');
  await refused(approve('ben'), 'not-yours');
  await Promise.all([approve('ada'), approve('ada'), approve('ada')]);
  await causedBy({ causationId: 'one-press', actor: 'ben' }, () => Promise.all([note('n1'), note('n1'), note('n2')]));
  const { steps, notes } = await send(new FindPlan({ id: planId }));
  expect([steps.map(({ attempts }) => attempts.length), notes.length]).toEqual([[1, 0], 2]);
  expect(await needsIn(projectId)).toEqual(['checkpoint 1']);

  const answer = (answers) =>
    send(new AnswerCheckpoint({ planId, by: 'ada', stepId: 'a', attempt: 1, approved: true, answers }));
  await refused(answer({}), 'invalid-answers', '"Colour" needs an answer');
  await Promise.all([answer({ colour: 'red' }), answer({ colour: 'red' })]);
  await refused(answer({ colour: 'blue' }), 'already-decided');

  const proposal = { planId, amendmentId: 'm1', proposer: { kind: 'coordinator' }, reason: 'The colour was wrong.' };
  const long = { goal: 'é'.repeat(4000), acceptance: Array(10).fill('€'.repeat(500)) };
  const growth = Array.from({ length: 20 }, (_, at) => ({ op: 'insert', step: aStep(`x${at}`, [], long) }));
  await refused(send(new ProposeAmendment({ ...proposal, changes: growth })), 'invalid-plan', 'the limit is 400000');
  const paused = await send(new ProposeAmendment({ ...proposal, changes: [{ op: 'replay', id: 'a' }] }));
  const [{ digest, difference }] = paused.amendments;
  expect(difference.superseded.map(({ id, finished }) => `${id} ${finished}`)).toEqual(['a true', 'b false']);
  await send(new DecideAmendment({ planId, by: 'ada', amendmentId: 'm1', approved: true, digest }));
  await send(new StopPlan({ planId, by: 'ben' }));
  const stopped = await send(new FindPlan({ id: planId }));
  const [kept, again] = stopped.steps[0].attempts;
  expect([await rig.read(kept.answer.answers), again.attempt]).toEqual(['{"colour":"red"}', 2]);
  expect([stopped.stoppedBy, await needsIn(projectId)]).toEqual(['ben', []]);
});

test("only the owner sets a project's policy, which approves later drafts there and no others", async () => {
  const { id: waiting, projectId } = await rig.draft([aGate('a')]);
  const set = (by, policy) => send(new SetPlanPolicy({ projectId, by, policy }));
  const policy = { plans: { maxSteps: 1, onlySaved: false } };
  await refused(set('ben', policy), 'not-the-owner');
  await set('ada', policy);
  expect(await send(new FindPlanPolicy({ projectId }))).toEqual({ policy, by: 'ada' });
  const draft = () => rig.draft([aGate('a')], { projectId, requester: 'ben' });
  expect(await draft()).toMatchObject({ status: 'running', approval: { by: 'ada', policy: true } });
  const others = [await send(new FindPlan({ id: waiting })), await rig.draft([aGate('a')])];
  await set('ada', {});
  expect([...others, await draft()].map(({ status }) => status)).toEqual(['draft', 'draft', 'draft']);
});
