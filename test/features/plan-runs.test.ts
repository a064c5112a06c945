import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import {
  AddPlanNote,
  AnswerCheckpoint,
  AskForRevision,
  DecideAmendment,
  DeleteProject,
  DiscardPlan,
  DispatchJob,
  RecordPlanCard,
} from '#contracts';
import {
  FileTask,
  ListPlanNeeds,
  ListTasks,
  ProposeAmendment,
  RemoveMember,
  ReportOnStep,
  RetryPlan,
} from '#contracts';
import { ReturnToPlanning, RevisePlan, StopPlan, taskOf, UpdateTask } from '#contracts';
import { aStep, usePlans } from '../support/plans.js';

const rig = usePlans();
const { send, draft, approve, planWhere, taskWhere, taskOfStep, turnOn, finish } = rig;

const statusesIn = ({ steps }) => Object.fromEntries(steps.map(({ id, status }) => [id, status]));
const isHeld = ({ held }) => held;
const dispatch = ({ id: taskId, requester }) =>
  send(new DispatchJob({ taskId, jobId: randomUUID(), kind: 'engineer', requester }));
const revisionOf = (planId) => rig.nextTurn(({ revises }) => revises?.planId === planId);
const turnsOn = ({ id }) => rig.queued.filter((turn) => taskOf(turn) === id).map(({ agent }) => agent.kind);

async function started(steps, origin = {}) {
  const plan = await draft(steps, origin);
  await approve(plan.id);
  return { planId: plan.id, projectId: plan.projectId };
}

async function propose(planId, changes, taskId?) {
  const proposer = { kind: taskId ? 'engineer' : 'coordinator', taskId };
  const plan = await send(
    new ProposeAmendment({ planId, amendmentId: randomUUID(), proposer, reason: 'No rates.', changes }),
  );
  const { amendmentId, digest } = plan.amendments.at(-1);
  return (approved, note?) => send(new DecideAmendment({ planId, by: 'ada', amendmentId, digest, approved, note }));
}

test('a failed step skips those after it, and a replay runs them, told of what came before', async () => {
  const fields = [{ name: 'label', label: 'The button says' }];
  const { planId } = await started([
    aStep('cart', [], { produces: ['total'] }),
    aStep('aside'),
    aStep('look', ['cart'], { kind: 'checkpoint', fields }),
    aStep('page', ['look'], { needs: ['total'], acceptance: Array.from({ length: 10 }, (_, n) => `${n}`.repeat(500)) }),
  ]);
  const [cart, aside] = [await taskOfStep(planId, 'cart'), await taskOfStep(planId, 'aside')];
  expect(cart).toMatchObject({ apart: true, requester: 'ada', acceptance: '- cart works.' });
  expect(await finish(cart, 'abandoned')).toContain('This task is step "cart" of plan 1.');
  await finish(aside);
  const failed = await planWhere(planId, ({ status }) => status === 'failed');
  expect(statusesIn(failed)).toEqual({ cart: 'failed', aside: 'done', look: 'skipped', page: 'skipped' });

  const decide = await propose(planId, [{ op: 'replay', id: 'cart' }]);
  await decide(true);
  const again = await taskOfStep(planId, 'cart');
  expect(await rig.read(again.details[0])).toContain(`in place of task #${cart.number}`);
  for (const stepId of ['page', 'aside', 'cart']) {
    await send(new AddPlanNote({ planId, by: 'ben', noteId: stepId, stepId, text: `Mind the ${stepId}.` }));
  }
  // Notes are passed on in order, so now none can come late and give the page's engineer a second turn.
  await taskWhere(again.id, ({ jobs }) => jobs[0].steers?.length);
  await (await turnOn(again, 'engineer')).end();
  await finish(again);
  await planWhere(planId, (plan) => statusesIn(plan).look === 'waiting');
  const answer = { stepId: 'look', attempt: 1, approved: true, answers: { label: 'Buy' } };
  await send(new AnswerCheckpoint({ planId, by: 'ada', ...answer }));

  const page = await taskOfStep(planId, 'page');
  const told = await rig.read(page.details[0]);
  const expected = ['Build page.', 'Customers can pay.', '"total", from the step "cart"', 'The button says: Buy'];
  for (const words of [...expected, 'Mind the page.', `as task #${again.number}`]) expect(told).toContain(words);
  expect(told).not.toContain('Mind the aside.');
  expect(page.acceptance).toContain('9'.repeat(500));
  await finish(page);
  await planWhere(planId, ({ status }) => status === 'done');
  const attempts = await send(new ReportOnStep({ planId, stepId: 'cart' }));
  expect(attempts.map(({ task }) => task.status)).toEqual(['abandoned', 'done']);
});

test('an amendment holds its proposer, who hears the answer, and a changed step is done again', async () => {
  const { planId } = await started([aStep('ship')]);
  const ship = await taskOfStep(planId, 'ship');
  const changes = [{ op: 'insert', step: aStep('rates'), before: ['ship'] }];
  const decide = await propose(planId, changes, ship.id);
  expect(await taskWhere(ship.id, isHeld)).toMatchObject({
    stage: 'held',
    held: { why: 'amendment' },
    jobs: [{ status: 'stopped' }],
  });
  await expect(dispatch(ship)).rejects.toMatchObject({ code: 'task-held' });

  await decide(false, 'Use a flat rate.');
  const step = await turnOn(ship, 'coordinator');
  expect(step.words).toMatch(/was declined[^]*Use a flat rate[^]*carry on task #1/);
  await dispatch(ship);
  await step.end();
  await rig.nextTurn(({ agent }) => agent.taskId === ship.id && agent.jobId === ship.jobs[0].jobId);
  expect((await turnOn(ship, 'engineer')).words).toContain('Use a flat rate.');

  const decideAgain = await propose(planId, changes, ship.id);
  await decideAgain(true);
  expect((await taskWhere(ship.id, ({ status }) => status === 'abandoned')).retired).toBe('superseded');
  await finish(await taskOfStep(planId, 'rates'));
  expect((await taskOfStep(planId, 'ship')).id).not.toBe(ship.id);
});

test('stop holds the tasks, and after a return to planning only the unchanged one carries on', async () => {
  const { planId } = await started([aStep('kept'), aStep('changed')]);
  const [kept, changed] = [await taskOfStep(planId, 'kept'), await taskOfStep(planId, 'changed')];
  await send(new StopPlan({ planId, by: 'ben' }));
  for (const { id } of [kept, changed])
    expect((await taskWhere(id, isHeld)).jobs).toMatchObject([{ status: 'stopped' }]);

  await send(new ReturnToPlanning({ planId, by: 'ada', noteId: randomUUID(), reason: 'Prices are in euros.' }));
  const failing = await revisionOf(planId);
  expect(failing.words).toMatch(/^Revise plan 1\. A member has returned it[^]*Prices are in euros\./);
  await failing.end('failed');
  await planWhere(planId, ({ revising }) => !revising);

  await send(
    new AddPlanNote({ planId, by: 'ben', noteId: randomUUID(), text: 'Again.', stepId: 'changed', revise: true }),
  );
  const revision = await revisionOf(planId);
  expect(revision.turn).toMatchObject({ requester: 'ben', conversationId: planId, audience: { ts: '1.1' } });
  const steps = [aStep('kept'), aStep('changed', [], { goal: 'In euros.' })];
  await send(new RevisePlan({ planId, by: 'ben', draft: { title: 'Checkout', steps } }));
  await revision.end();
  await approve(planId);

  expect((await turnOn(kept, 'coordinator')).words).toContain(`carry on task #${kept.number}`);
  await taskWhere(changed.id, ({ retired }) => retired);
  const next = await taskOfStep(planId, 'changed');
  expect(turnsOn(changed)).not.toContain('coordinator');

  await send(new StopPlan({ planId, by: 'ada' }));
  await send(new DiscardPlan({ planId, by: 'ada' }));
  for (const { id } of [kept, next]) await taskWhere(id, ({ retired }) => retired === 'discarded');
});

test('a start that fails says why, and a retry sends one engineer to the same task', async () => {
  const { id: planId, projectId } = await draft([aStep('cart')]);
  await rig.github.control('/faults', { fault: 500, path: 'adjutant.project.yaml', count: 1000 });
  await approve(planId);
  const { steps } = await planWhere(planId, (plan) => statusesIn(plan).cart === 'start-failed');
  expect(steps[0].attempts[0].reason).toMatch(/^GitHub is not available/);

  await rig.github.control('/faults/clear', {});
  await Promise.all([1, 2].map(() => send(new RetryPlan({ planId, by: 'ada' }))));
  const cart = await taskOfStep(planId, 'cart');
  await finish(cart);
  await planWhere(planId, ({ status }) => status === 'done');
  expect(turnsOn(cart)).toEqual(['engineer', 'coordinator']);
  expect(await send(new ListTasks({ projectId }))).toHaveLength(1);
});

test('the task that a plan is for waits until it ends, and a step that reopens runs again', async () => {
  const [projectId, taskId] = [await rig.aProject(), randomUUID()];
  const filing = { projectId, taskId, title: 'Checkout', detail: 'All of it.', requester: 'ada', conversationId: 'c' };
  const whole = await send(new FileTask(filing));
  const { id: planId } = await draft([aStep('cart')], { projectId, forTask: taskId });
  expect((await taskWhere(taskId, isHeld)).held.why).toBe('planned');
  await approve(planId);
  const cart = await taskOfStep(planId, 'cart');
  await finish(cart);
  expect((await turnOn(whole, 'coordinator')).words).toMatch(/^About task #1: Plan 1 is done[^]*- cart: Done/);

  await send(new UpdateTask({ taskId: cart.id, status: 'in_progress' }));
  await planWhere(planId, ({ status }) => status === 'running');
  await taskWhere(taskId, isHeld);
});

test("a former member's plan stops until another takes it over, and a deleted project's for good", async () => {
  const { planId, projectId } = await started([aStep('cart')], { requester: 'ben' });
  const cart = await taskOfStep(planId, 'cart');
  await send(new RemoveMember(projectId, { personId: 'ben', by: 'ada' }));
  await planWhere(planId, ({ status }) => status === 'stopped');
  await taskWhere(cart.id, ({ held, orphaned, question }) => held && orphaned && !question);
  const needs = async () =>
    (await send(new ListPlanNeeds({ requester: 'ada' }))).filter(({ plan }) => plan.id === planId);
  expect(await needs()).toMatchObject([{ kind: 'orphaned' }]);

  await send(new ReturnToPlanning({ planId, by: 'ada', noteId: randomUUID(), reason: 'Ben has left.' }));
  await send(new RecordPlanCard(planId, { thread: { channel: 'shop', ts: '2.2' } }));
  await (await revisionOf(planId)).end();
  await approve(planId);
  expect((await turnOn(cart, 'coordinator')).turn.requester).toBe('ada');
  expect(await needs()).toEqual([]);

  await send(new DeleteProject({ projectId, by: 'ada' }));
  await planWhere(planId, ({ status }) => ['stopped', 'failed'].includes(status));
  await taskWhere(cart.id, ({ deletedProject }) => deletedProject);
});

test("a former member's draft keeps feedback, and is revised only once it is taken over", async () => {
  const { id: planId, projectId } = await draft([aStep('cart')], { requester: 'ben' });
  await send(new RemoveMember(projectId, { personId: 'ben', by: 'ada' }));
  await send(new AddPlanNote({ planId, by: 'ada', noteId: randomUUID(), text: 'In euros.', revise: true }));
  await planWhere(planId, ({ revising }) => !revising);
  const asking = send(new AskForRevision({ planId, by: 'ada', turnId: randomUUID() }));
  await expect(asking).rejects.toMatchObject({ code: 'requester-left' });

  await send(new ReturnToPlanning({ planId, by: 'ada', noteId: randomUUID(), reason: 'Ben has left.' }));
  await send(new RecordPlanCard(planId, { thread: { channel: 'shop', ts: '2.2' } }));
  const { turn, words } = await revisionOf(planId);
  expect(words).toContain('In euros.');
  expect(turn.audience.ts).toBe('2.2');
  expect(turn.conversationId).not.toBe(planId);
});

test('a stop and a resume in the middle of a wide start leave each step with one task and one first engineer', async () => {
  const ids = Array.from({ length: 12 }, (_, n) => `s${n}`);
  const { planId, projectId } = await started(ids.map((id) => aStep(id)));
  await taskOfStep(planId, 's0');
  await send(new StopPlan({ planId, by: 'ada' }));
  await taskOfStep(planId, 's0', isHeld);
  await send(new RetryPlan({ planId, by: 'ada' }));
  for (const id of ids) {
    expect((await taskOfStep(planId, id, ({ jobs, held }) => jobs.length && !held)).jobs).toHaveLength(1);
  }
  expect(await send(new ListTasks({ projectId }))).toHaveLength(12);
});

test('a start that meets a rate limit says so, and does not hold up a stop', async () => {
  const { planId } = await started([aStep('cart'), aStep('aside'), aStep('page', ['cart'])]);
  const [cart, aside] = [await taskOfStep(planId, 'cart'), await taskOfStep(planId, 'aside')];
  // This outlasts the file, so the test is its last.
  await rig.github.control('/limits', { kind: 'primary', seconds: 600 });
  await finish(cart);
  await taskOfStep(planId, 'page', () => true);
  await send(new StopPlan({ planId, by: 'ben' }));
  await taskWhere(aside.id, isHeld);
  await send(new RetryPlan({ planId, by: 'ada' }));
  const { steps } = await planWhere(planId, (plan) => statusesIn(plan).page === 'start-failed');
  expect(steps[2].attempts[0].reason).toContain('its rate limit ends by');
});
