import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { DeleteProject, DeleteSavedPlan, DraftPlan, ExportPlan, FindPlan, FindPlanPolicy } from '#contracts';
import { ListSavedPlans, ProposeAmendment, ReadSavedPlan, SavePlan, StartSavedPlan } from '#contracts';
import { EventStore, Texts } from '#eventing';
import { aboutPlanThread } from '../../services/gateway/src/briefs/task-thread.js';
import { shelf } from '../../services/ledger/src/saved-plans/shelf.js';
import { addFile, bytesOf } from '../support/files.js';
import { contentOf } from '../support/playground.js';
import { startSlackApp } from '../support/slack-app.js';
import { until } from '../support/until.js';

let rig, slack, send;
beforeAll(async () => {
  ({ slack } = rig = await startSlackApp());
  ({ send } = rig.core);
});
afterAll(() => rig?.stop());

// No computer runs here, so the plans that start are made of checkpoints.
const checkpoint = (id, goal, depends_on = []) => ({ id, kind: 'checkpoint', goal, depends_on });
const origin = (planId, requester = 'ada') => ({ planId, projectId: 'shop', requester, conversationId: planId });
const numbered = (number, projectId = 'shop') => send(new FindPlan({ projectId, number }));

const viewComesTo = (user, type, pattern) =>
  slack.waitFor(
    `${user}'s ${type} to match ${pattern}`,
    async () => JSON.stringify((await slack.views(user))[type] ?? {}),
    (view) => pattern.test(view) && view,
  );
/** With no press and no new opening, so it shows that App Home keeps up by itself. */
const homeComesTo = (user, pattern) => viewComesTo(user, 'home', pattern);

async function open(user, label) {
  while ((await slack.views(user)).modal) await slack.closeModal(user);
  await slack.clickInView(user, 'home', label);
  return JSON.stringify(await slack.waitForView(user, 'modal'));
}

/** What the person reads next, also when a busy machine shows "One moment" first. */
async function submit(user, values) {
  const { errors } = await slack.submitModal(user, values);
  if (errors) return Object.values(errors).join();
  const read = async () => (await slack.views(user)).modal;
  await slack.waitFor('the answer', read, (modal) => modal?.title.text !== 'One moment');
  const shown = await read();
  if (['Ready', 'That did not work'].includes(shown?.title.text)) await slack.closeModal(user);
  return JSON.stringify(shown?.title.text === 'Ready' ? await read() : shown);
}

async function exported(user, name) {
  const { files } = await slack.waitForMessage(`dm-${user}`, (message) => message.files?.[0].name === name);
  return bytesOf(slack, files[0]);
}

test('a draft, an amendment, a checkpoint and a failure each wait under Needs you, and are answered there', async () => {
  await Promise.all([slack.openHomeTab('ada', 'Needs you'), slack.openHomeTab('ben', 'Plans')]);
  const steps = [checkpoint('read', 'Read the German menu'), checkpoint('sign', 'Sign it off', ['read'])];
  await send(new DraftPlan({ ...origin('menu'), source: 'coordinator', draft: { title: 'A German menu', steps } }));
  await homeComesTo('ada', /\|shop Plan 1>\* {2}A German menu.*A draft of 2 steps waits/);
  await homeComesTo('ben', /Open plans.*A German menu\\nDraft {2}· {2}2 steps {2}· {2}ada/);
  expect(JSON.stringify(await slack.openHomeTab('ada', 'Projects'))).toContain('Needs you  ·  0 open tasks');
  await slack.openHomeTab('ada', 'Needs you');

  expect(await open('ada', 'Review')).toContain('Sign it off');
  await slack.clickInView('ada', 'modal', 'Approve');
  await viewComesTo('ada', 'modal', /"Stop"/);
  await homeComesTo('ada', /A checkpoint waits for you: Read the German menu/);

  const changes = [{ op: 'insert', step: checkpoint('price', 'Check the prices', ['read']), before: ['sign'] }];
  const proposal = { amendmentId: 'prices', proposer: { kind: 'coordinator' }, reason: 'Prices differ.', changes };
  await send(new ProposeAmendment({ planId: 'menu', ...proposal }));
  await homeComesTo('ada', /An amendment waits.*Prices differ\./);
  expect(await open('ada', 'Review')).toContain('Check the prices');
  await slack.clickInView('ada', 'modal', 'Approve');
  await viewComesTo('ada', 'modal', /approved/i);
  await homeComesTo('ada', /^(?!.*An amendment waits).*A checkpoint waits/);

  await open('ada', 'Review');
  await slack.clickInView('ada', 'modal', 'Reject');
  await viewComesTo('ada', 'modal', /"block_id":"note"/);
  await submit('ada', { note: 'It is in Dutch.' });
  await homeComesTo('ada', /It failed, with 0 of 3 steps done.*Return to planning/);
  await homeComesTo('ben', /Failed {2}· {2}0 of 3 steps done/);
  expect(JSON.stringify(await slack.openHomeTab('ben', 'Needs you'))).toContain('Nothing needs you');

  await slack.say('ben', 'shop', '<@adjutant> plans');
  expect(contentOf(await slack.waitForMessage('shop', ({ text }) => text === '1 open plan'))).toContain(
    'A German menu',
  );
});

test("a member saves a plan with a parameter, and the owner's policy approves what is started from it", async () => {
  await slack.openHomeTab('ben', 'Plans');
  await open('ben', 'Save or export');
  expect(await submit('ben', { name: 'Menu', parameters: 'language = Dutch' })).toContain('does not have');
  expect(await submit('ben', { name: 'Menu', parameters: 'language = German' })).toContain('parameters: `language`');
  await homeComesTo('ben', /Saved plans.*\*Menu\* in \*shop\*/);

  expect(await open('ben', 'Start')).toContain('A {{ language }} menu');
  expect(await submit('ben', { language: 'French' })).toContain('waits for your approval');
  expect(await numbered(2)).toMatchObject({ title: 'A French menu', requester: 'ben', status: 'draft' });
  const card = await slack.waitForButton('shop', 'Approve', ({ text }) => text.includes('A French menu'));
  expect(card.thread_ts).toBeUndefined();

  const policyOf = async (user) => {
    await slack.openHomeTab(user, 'Projects');
    while ((await slack.views(user)).modal) await slack.closeModal(user);
    await slack.post('/slack/home/clicks', { user, button: 'Plan policy', value: 'shop' });
    return slack.waitForView(user, 'modal');
  };
  await policyOf('ada');
  expect(await submit('ada', { plans: 'saved', maxSteps: '3.5' })).toContain('whole number');
  expect(await submit('ada', { plans: 'saved', maxSteps: '3', ops: ['insert'] })).toContain('Saved plans of up to 3');
  expect(await send(new FindPlanPolicy({ projectId: 'shop' }))).toEqual({
    by: 'ada',
    policy: { plans: { maxSteps: 3, onlySaved: true }, amendments: { ops: ['insert'], perPlan: 3 } },
  });
  const forMember = await policyOf('ben');
  expect(forMember.submit).toBeUndefined();
  expect(JSON.stringify(forMember)).toContain('Up to 3 amendments');

  const start = new StartSavedPlan({
    ...origin('thai', 'ben'),
    saved: 'MENU',
    values: { language: 'Thai' },
    typed: true,
  });
  for (const plan of [await send(start), await send(start)]) {
    expect(plan).toMatchObject({ number: 3, title: 'A Thai menu', approval: { by: 'ada', policy: true } });
  }
});

test('what is exported can be imported, and a bad file is refused in the form', async () => {
  await slack.openHomeTab('ada', 'Plans');
  expect(await open('ada', 'Export')).toContain('menu.plan.json');
  const withParameter = await exported('ada', 'menu.plan.json');
  await open('ada', 'Save or export');
  await slack.clickInView('ada', 'modal', 'Export as JSON');
  await viewComesTo('ada', 'modal', /Exported/);
  const thai = await exported('ada', 'a-thai-menu.plan.json');

  const importing = async (content, values) =>
    submit('ada', { file: await addFile(slack, { name: 'plan.json', content }), project: 'shop', ...values });
  const cycle = { ...JSON.parse(thai), steps: [checkpoint('a', 'A', ['b']), checkpoint('b', 'B', ['a'])] };
  await open('ada', 'Import a plan');
  expect(await importing('{ "format": ')).toContain('not JSON');
  expect(await importing(JSON.stringify(cycle))).toContain('a → b → a');
  expect(await importing(withParameter, { name: 'menu' })).toContain('is already saved');
  expect(await importing(withParameter, { as: 'draft' })).toContain('has the parameter {{ language }}');
  // The policy is for saved plans alone.
  expect(await importing(thai, { as: 'draft' })).toContain('waits for your approval');
  expect(await send(new ExportPlan({ planId: (await numbered(4)).id }))).toEqual(JSON.parse(thai));

  const [, fromTheGuide] = /```json\n([^`]*)```/.exec(readFileSync('docs/guide/saved-plans.md', 'utf8'));
  await open('ada', 'Import a plan');
  expect(await importing(fromTheGuide, { project: 'attic' })).toContain('*Add {{ language }}* is saved, with 2 steps');
  await homeComesTo('ada', /Add \{\{ language \}\}\* in \*attic/);
  await open('ada', 'Start');
  expect(await submit('ada', { language: 'Welsh' })).toContain('goes to your direct messages');
  await slack.waitForButton('dm-ada', 'Approve', ({ text }) => text.includes('Add Welsh'));
});

test("policy for saved plans takes typed values or none, and never an agent's", async () => {
  const start = (planId, saved, values = {}) => send(new StartSavedPlan({ ...origin(planId), saved, values }));
  expect(await start('filled', 'Menu', { language: 'Greek' })).toMatchObject({ status: 'draft' });
  const { id: savedId } = await send(new SavePlan({ planId: 'menu', savedId: 'fixed', by: 'ada', name: 'Fixed' }));
  expect(await start('unfilled', 'Fixed')).toMatchObject({ status: 'running' });
  await send(new DeleteSavedPlan({ projectId: 'shop', savedId, by: 'ada' }));

  const [menu] = await send(new ListSavedPlans({ projectIds: ['shop'] }));
  await slack.openHomeTab('ben', 'Plans');
  while ((await slack.views('ben')).modal) await slack.closeModal('ben');
  await slack.post('/slack/home/clicks', { user: 'ben', button: 'Start', value: `shop:${menu.id}` });
  await viewComesTo('ben', 'modal', /Draft it/);
  expect(await submit('ben', { language: 'Irish' })).toContain('policy approved it');
});

test("a reply under a card that began its thread reaches the plan's coordinator, with no mention", async () => {
  for (const [user, channel, title, projectId] of [
    ['ben', 'shop', 'A French menu', 'shop'],
    ['ada', 'dm-ada', 'Add Welsh', 'attic'],
  ]) {
    const { ts } = await slack.waitForButton(channel, 'Approve', ({ text }) => text.includes(title));
    await until('its thread to be recorded', () => send(new FindPlan({ thread: { channel, ts } })));
    const turn = await rig.turnFor(await slack.say(user, channel, 'Why two steps?', ts));
    expect(turn).toMatchObject({ requester: user, agent: { kind: 'coordinator', projectId } });
    expect(await aboutPlanThread(turn, rig.core)).toContain(`thread of plan ${projectId === 'shop' ? 2 : 1}.`);
    await rig.end(turn, 'One to write, and one to check.');
  }
});

test('a failed plan goes back to planning from Needs you', async () => {
  await slack.openHomeTab('ada', 'Needs you');
  expect(await open('ada', 'Return to planning')).toContain('Plan 1 becomes a draft');
  await submit('ada', { reason: 'Get the German one.' });
  await homeComesTo('ada', /^(?!.*It failed).*Needs you/);
  expect(await numbered(1)).toMatchObject({ status: 'draft', revising: true });
});

test('outsiders reach no saved plan, and its words go when it or its project is deleted', async () => {
  const [inAttic, inShop] = await send(new ListSavedPlans({ projectIds: ['attic', 'shop'] }));
  const of = ({ projectId, id: savedId }, by) => ({ projectId, savedId, by });
  for (const [order, code] of [
    [new ReadSavedPlan(of(inShop, 'cy')), 'unknown-project'],
    [new StartSavedPlan({ ...origin('theirs', 'cy'), saved: 'Menu' }), 'unknown-project'],
    [new SavePlan({ planId: 'menu', savedId: 'theirs', by: 'cy', name: 'Mine' }), 'unknown-plan'],
    [new DeleteSavedPlan(of(inAttic, 'ben')), 'not-yours'],
  ]) {
    await expect(send(order)).rejects.toMatchObject({ code });
  }

  const shelves = await Promise.all(['attic', 'shop'].map((id) => rig.core.get(EventStore).load(shelf, id)));
  await slack.openHomeTab('ben', 'Plans');
  await slack.clickInView('ben', 'home', 'Delete');
  await send(new DeleteProject({ projectId: 'attic', by: 'ada' }));
  await homeComesTo('ben', /^(?!.*attic).*Saved plans.*None yet/);
  for (const { file } of shelves.flat()) await until('the purge', async () => !(await rig.core.get(Texts).find(file)));
});
