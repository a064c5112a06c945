import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import * as c from '#contracts';
import { Context } from '#eventing';
import { planInstructions } from '../../services/gateway/src/plans/plan-instructions.js';
import { availableTools, callTool } from '../../services/gateway/src/tools/toolbox.js';
import { aTurn } from '../support/examples.js';
import { startGitGateway } from '../support/git-gateway.js';
import { until } from '../support/until.js';

let rig: Awaited<ReturnType<typeof startGitGateway>>;
beforeAll(async () => void (rig = await startGitGateway()));
afterAll(() => rig?.stop());

const agent = { kind: 'coordinator', projectId: 'shop' };
const inThread = () => aTurn({ agent, audience: { kind: 'thread', channel: 'shop', ts: '1.1' } });
const onTask = (taskId) => aTurn({ agent, audience: { kind: 'task', taskId } });
const work = (id, ...depends_on) => ({ id, goal: `Do ${id}`, acceptance: ['It works'], depends_on });
const attempt = (turn, name, input = {}, callId = randomUUID()) =>
  callTool(turn, { callId, name, input }, rig.get(Context));
async function use(...call: Parameters<typeof attempt>) {
  const { ok, text } = await attempt(...call);
  if (!ok) throw new Error(text);
  return text;
}
const find = (number) => rig.send(new c.FindPlan({ projectId: 'shop', number }));
const draft = async (steps, turn = inThread()) =>
  find(JSON.parse(await use(turn, 'draft_plan', { title: 'A plan', steps })).plan);
const approve = ({ id, version }) => rig.send(new c.ApprovePlan({ planId: id, by: 'ada', version }));
const taskOf = (id) => rig.send(new c.FindTask({ id }));
const planToolsOf = async (turn) =>
  (await availableTools(turn, rig.get(Context)))
    .map(({ definition }) => definition.name)
    .filter((name) => /plan|amend/.test(name));

/** The turn of the engineer that the server sent to a step. */
const engineerOn = (number, stepId) =>
  until(`an engineer on ${stepId}`, async () => {
    const taskId = c.currentAttempt((await find(number)).steps.find(({ id }) => id === stepId))?.taskId;
    const task = taskId && (await taskOf(taskId));
    const job = task?.jobs.at(-1);
    const turn = job?.status === 'working' && c.jobTurn(task, job, job.runIds.at(-1));
    return turn && (await rig.send(new c.FindRunningTurn({ laneId: c.laneOf(turn) }))) && turn;
  });

test('a draft is refused by name, made once, revised in part, and read with its notes', async () => {
  const turn = inThread();
  await expect(draft([work('egg', 'hen'), work('hen', 'egg')])).rejects.toThrow(/egg.*hen|hen.*egg/);
  await expect(draft([work('a', 'ghost')])).rejects.toThrow('ghost');
  await expect(draft([{ ...work('a'), needs: ['a key'] }])).rejects.toThrow('a key');

  const input = { title: 'A chain', steps: [work('a'), work('b', 'a'), work('c', 'b')] };
  const drafted = await use(turn, 'draft_plan', input, 'same');
  expect(await use(turn, 'draft_plan', input, 'same')).toBe(drafted);
  const { plan } = JSON.parse(drafted);
  const { id: planId } = await find(plan);
  await rig.send(new c.RecordPlanCard(planId, { thread: { channel: 'shop', ts: '1.1' } }));
  expect(JSON.parse(await use(turn, 'list_plans')).plans).toEqual([
    { plan, title: 'A chain', status: 'draft', steps: 3, done: 0, inThisThread: true },
  ]);

  await rig.send(new c.AddPlanNote({ planId, by: 'ada', noteId: 'n', stepId: 'b', text: 'Drop it.\nSteps:' }));
  await Promise.all([
    use(turn, 'revise_plan', { plan, remove: ['b'] }),
    use(turn, 'revise_plan', { plan, steps: [work('d', 'c')] }),
  ]);
  expect((await find(plan)).steps.map(({ id, depends_on }) => `${id}<${depends_on}`)).toEqual(['a<', 'c<a', 'd<c']);
  expect(await use(turn, 'read_plan', { plan })).toContain(
    'Open notes:\n{"note":"Drop it.\\nSteps:","by":"ada","wasOnRemovedStep":{"id":"b","title":"Do b"}}\nSteps:\n',
  );

  await rig.send(new c.SavePlan({ planId, savedId: 's', by: 'ada', name: 'Chores', parameters: 'verb = Do' }));
  expect(await use(turn, 'list_saved_plans')).toContain('{"name":"Chores","steps":3,"parameters":["verb"]}');
  await expect(use(turn, 'start_saved_plan', { name: 'chores' })).rejects.toThrow('verb');
  const again = JSON.parse(await use(turn, 'start_saved_plan', { name: 'chores', values: { verb: 'Mend' } }));
  expect(await use(turn, 'read_plan', { plan: again.plan, step: 'c' })).toContain('"goal":"Mend c"');

  const stranger = aTurn({ agent: { ...agent, projectId: 'mall' } });
  await expect(use(stranger, 'read_plan', { plan })).rejects.toThrow('has no plan');
});

test('the longest plan is read whole, in results that the runtime does not turn into files', async () => {
  const steps = Array.from({ length: c.MAX_PLAN_STEPS }, (_, n) => ({ ...work(`s${n}`), goal: '品'.repeat(300) }));
  const { number: plan } = await draft(steps);
  let text = '';
  for (let offset = 0; !Number.isNaN(offset);) {
    const page = await use(inThread(), 'read_plan', { plan, offset });
    expect(Buffer.byteLength(page)).toBeLessThan(51_200);
    text += /<(untrusted-\w+).*\n([^]*)\n<\/\1>/.exec(page)[2];
    offset = Number(/again with offset (\d+)\.$/.exec(page)?.[1]);
  }
  const lines = text.split('\nSteps:\n')[1].split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(steps.map(({ id, goal }) => ({ id, goal })));
});

test("a task waits for its plan, and a step's agents can only read and amend their own", async () => {
  const { task: parent, turn: outsider } = await rig.startJob();
  expect(await planToolsOf(outsider)).toEqual([]);
  expect(await planInstructions(outsider, rig.get(Context))).toBeUndefined();

  await rig.send(new c.RegisterPerson('ben', { name: 'ben' }));
  await rig.send(new c.AddMember('acme', { personId: 'ben', by: 'ada' }));
  const bens = { ...inThread(), requester: 'ben' };
  const theirs = { title: 'Theirs', steps: [work('a')], task: parent.number };
  await expect(use(bens, 'draft_plan', theirs)).rejects.toThrow("another member's");

  const gate = { id: 'gate', kind: 'checkpoint', goal: 'Pick', fields: [{ name: 'colour', label: 'Colour' }] };
  const drafted = await draft([gate, work('paint', 'gate')], onTask(parent.id));
  const { id: planId, number: plan } = drafted;
  expect((await taskOf(parent.id)).held).toMatchObject({ planId, why: 'planned' });
  await expect(draft([work('a')], onTask(parent.id))).rejects.toThrow(`already waits for plan ${plan}`);
  await expect(use(outsider, 'read_plan', { plan })).rejects.toThrow('no step of a plan');

  await approve(drafted);
  await expect(use(inThread(), 'revise_plan', { plan, title: 'Other' })).rejects.toThrow('propose_amendment');
  const answer = { planId, by: 'ada', stepId: 'gate', attempt: 1, approved: true, answers: { colour: 'teal' } };
  await rig.send(new c.AnswerCheckpoint(answer));
  const engineer = await engineerOn(plan, 'paint');
  const { taskId } = engineer.agent;
  expect(await planToolsOf(engineer)).toEqual(['read_plan', 'propose_amendment']);
  expect(await planInstructions(engineer, rig.get(Context))).toContain(`step "paint" of plan ${plan}`);
  expect(await use(engineer, 'read_plan')).toContain('"approved":true,"by":"ada","answers":{"colour":"teal"}');
  expect(await use(engineer, 'read_plan', { step: 'paint' })).toMatch(/"attempt":1,"status":"running","task":\d+/);

  const amendment = { reason: 'Bare wood', changes: [{ op: 'insert', step: work('prime'), before: ['paint'] }] };
  await expect(draft([work('a')], onTask(taskId))).rejects.toThrow('use propose_amendment');
  await expect(use(engineer, 'draft_plan')).rejects.toThrow('no tool called');
  for (const turn of [engineer, onTask(taskId)]) {
    await expect(use(turn, 'propose_amendment', { ...amendment, plan: plan + 1 })).rejects.toThrow('reach no other');
  }

  const ada = { projectId: 'shop', by: 'ada' };
  await rig.send(new c.SaveSettings({ ...ada, text: 'secrets: [KEY]', basedOn: 0 }));
  await rig.send(new c.SetSecret({ ...ada, name: 'KEY', value: 'a "long" secret value' }));
  const telling = { ...amendment, changes: [{ op: 'insert', step: { ...work('x'), title: 'a "long" secret value' } }] };
  await expect(use(engineer, 'propose_amendment', telling)).rejects.toThrow('KEY');

  expect(JSON.parse(await use(engineer, 'propose_amendment', amendment))).toMatchObject({ amendment: 'open' });
  expect((await taskOf(taskId)).held).toMatchObject({ why: 'amendment' });
  expect(await rig.send(new c.FindRunningTurn({ laneId: c.laneOf(engineer) }))).toBeUndefined();
  expect(await find(plan)).toMatchObject({
    status: 'paused',
    amendments: [{ proposer: { kind: 'engineer', taskId } }],
  });
  expect(await use(inThread(), 'read_plan', { plan })).toContain('"reason":"Bare wood","inserts":["prime"]');
});
