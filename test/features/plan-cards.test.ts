import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { currentAttempt, DraftPlan, FindPlan, ListRunningTurns, ProposeAmendment, RevisePlan } from '#contracts';
import { AddPlanNote, DeleteProject, RemoveMember, ReturnToPlanning, SetPlanPolicy } from '#contracts';
import { Texts } from '#eventing';
import { GitHubModule } from '../../services/github/src/index.js';
import { aStep } from '../support/plans.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { runServices } from '../support/services.js';
import { startSlackApp } from '../support/slack-app.js';
import { until } from '../support/until.js';

let rig, github, slack, send;
beforeAll(async () => {
  ({ slack } = rig = await startSlackApp());
  ({ send } = rig.core);
  github = await runServices(rig.servers, { github: GitHubModule }, rig.environment.github);
});
afterEach(() => slack.clearFaults());
afterAll(async () => {
  await github?.close();
  await rig?.stop();
});

const check = (id, after = [], more = {}) => aStep(id, after, { kind: 'checkpoint', title: id, ...more });
const planOf = ({ id }) => send(new FindPlan({ id }));
const pictureOn = ({ blocks }) => blocks?.find(({ type }) => type === 'image')?.slack_file.id;

/** Nothing asked for it in a thread, so its card starts one. */
async function draft(title, steps, { projectId = 'shop', channel = 'shop', requester = 'ada' } = {}) {
  const origin = { projectId, requester, conversationId: randomUUID(), source: 'imported' };
  const plan = await send(new DraftPlan({ ...origin, planId: randomUUID(), draft: { title, steps } }));
  const card = await slack.waitForMessage(channel, ({ text }) => text.startsWith(`Plan ${plan.number}: ${title}`));
  const below = (words) =>
    slack.waitForMessage(channel, (one) => one.thread_ts === card.ts && one.ts !== card.ts && one.text.includes(words));
  return { plan, card, below };
}

const comesTo = ({ channel, ts }, holds) =>
  slack.waitForMessage(
    channel,
    (one) => one.ts === ts && (typeof holds === 'string' ? contentOf(one).includes(holds) : holds(one)),
  );
const modalWith = (user, words) =>
  slack.waitFor(
    `${user}'s modal to say ${words}`,
    () => slack.views(user),
    ({ modal }) => JSON.stringify(modal ?? '').includes(words) && modal,
  );

async function open(user, message, label, words) {
  await slack.openModal(user, message, label);
  return modalWith(user, words);
}

async function refused(user, message, label, words) {
  await slack.click(user, message, label);
  await slack.waitForMessage(
    message.channel,
    ({ ephemeral_to, text }) => ephemeral_to === user && text.includes(words),
  );
}

const revisionOf = ({ id }, not?) =>
  until('the revision', async () => {
    const running = await send(new ListRunningTurns({}));
    return running.find(({ turn }) => turn.revises?.planId === id && turn.id !== not?.id)?.turn;
  });

async function sizeOfPicture(card) {
  const file = await fetch(`${slack.url}/control/slack/files/${pictureOn(await comesTo(card, pictureOn))}`);
  const png = Buffer.from(await file.arrayBuffer());
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
  return [png.readUInt32BE(16), png.readUInt32BE(20)];
}

test('a draft is reviewed, revised, approved, amended and answered to its end, across a restart', async () => {
  const fields = [
    { name: 'label', label: 'The button says', required: true },
    { name: 'tone', label: 'Tone', choices: ['Plain', 'Warm & <kind>'] },
  ];
  const steps = [check('words', [], { fields }), check('legal', ['words'])];
  const { plan, card, below } = await draft('Launch', [...steps, check('party', ['words'])]);
  await sizeOfPicture(card);
  const firstPicture = pictureOn(await comesTo(card, pictureOn));
  await refused('ben', card, 'Approve', 'only they can approve it');
  await refused('dee', card, 'All steps', 'no such plan');

  await open('ben', card, 'Give feedback', 'What should change?');
  await slack.sendModal('ben', { note: 'No party, <!channel>.', step: 'party' });
  await comesTo(card, 'The coordinator is revising it');
  const turn = await revisionOf(plan);
  await send(new RevisePlan({ planId: plan.id, by: 'ben', draft: { title: 'Launch', steps } }));
  await rig.end(turn, 'I dropped it.');
  await below('was revised');
  await comesTo(card, 'was on the removed step “party”: No party, ‹!channel>.');
  await comesTo(card, (one) => pictureOn(one) && pictureOn(one) !== firstPicture);

  await open('ada', card, 'Notes', '1 open');
  await slack.clickInView('ada', 'modal', 'Ask for a revision');
  await modalWith('ada', 'The coordinator is revising');
  await rig.end(await revisionOf(plan, turn), 'Nothing is left to do.');
  await below('as it was');
  await slack.clickInView('ada', 'modal', 'Resolve');
  await modalWith('ada', 'resolved by <@ada>');

  await Promise.allSettled([slack.click('ada', card, 'Approve'), slack.click('ada', card, 'Approve')]);
  const words = await below('words. <@ada>, this step is yours');
  await slack.click('ben', await comesTo(card, 'Running'), 'Stop');
  await below('<@ben> stopped Plan');
  expect(buttonLabels(await comesTo(words, 'not running'))).toEqual(['Open step']);
  await slack.click('ada', card, 'Resume');
  await comesTo(words, 'this step is yours');
  await open('ada', words, 'Approve', 'The button says');
  await slack.sendModal('ada', { 'field-label': 'Pay now', 'field-tone': 'Warm & <kind>' });
  await comesTo(words, 'Pay now');
  const { answer } = currentAttempt((await planOf(plan)).steps[0]);
  expect(JSON.parse(await rig.core.get(Texts).read(answer.answers))).toEqual({
    label: 'Pay now',
    tone: 'Warm & <kind>',
  });
  const legal = await below('legal. <@ada>');

  const propose = (reason, change) =>
    send(
      new ProposeAmendment({
        ...{ planId: plan.id, amendmentId: randomUUID(), proposer: { kind: 'coordinator' } },
        ...{ reason, changes: [change] },
      }),
    );
  const amendmentOn = (reason) => slack.waitForButton('shop', 'Decline', (one) => contentOf(one).includes(reason));
  await rig.restart(() => propose('Second thoughts.', { op: 'replay', id: 'words' }));
  await slack.waitForApp();
  const replay = await amendmentOn('Second thoughts.');
  expect(contentOf(replay)).toContain('Touches finished steps');
  await comesTo(card, 'Paused');
  await open('ada', replay, 'Decline with reason…', 'what to do instead');
  await slack.sendModal('ada', { note: 'The words are fine.' });
  await comesTo(replay, 'The words are fine.');

  await propose('Finance must see it.', { op: 'change', step: check('legal', ['words'], { goal: 'Ask finance.' }) });
  const change = await amendmentOn('Finance must see it.');
  expect(contentOf(change)).toContain('− Goal: Build legal.\\n+ Goal: Ask finance.');
  await slack.click('ada', change, 'Approve');
  await comesTo(change, 'Approved by <@ada>');
  await comesTo(legal, 'needs no answer');
  await slack.click(
    'ada',
    await slack.waitForButton('shop', 'Reject', (one) => contentOf(one).includes('Ask finance')),
    'Approve',
  );
  await below(`Plan ${plan.number} is done`);

  const texts = (await slack.messages('shop')).map(({ text }) => text);
  const count = (start) => texts.filter((text) => text.startsWith(start)).length;
  expect([`Plan ${plan.number}: `, 'Amendment to', 'Checkpoint in'].map(count)).toEqual([1, 2, 3]);
});

test('a plan whose picture Slack refuses has its card, and can fail, go back to planning and be discarded', async () => {
  await slack.fault({ method: 'files.getUploadURLExternal', kind: 'error', error: 'missing_scope', times: 100 });
  const { plan, card, below } = await draft('Audit', [check('sign'), aStep('file', ['sign'])]);
  expect(pictureOn(card)).toBeUndefined();
  await open('ada', card, 'All steps', 'Build sign.');
  await slack.clickInView('ada', 'modal', 'Approve');
  await modalWith('ada', 'Approved by <@ada>');

  const sign = await below('this step is yours');
  await refused('ben', sign, 'Reject', 'can do its checkpoints');
  await open('ada', sign, 'Reject', 'What is wrong?');
  await slack.sendModal('ada', { note: 'The sums are off.' });
  await below('failed at `sign`. 0 of 2 done · 1 failed · 1 skipped');
  await open('ada', card, 'Return to planning', 'and why?');
  await slack.sendModal('ada', { reason: 'Add them up first.' });
  await comesTo(card, 'On the plan: Add them up first.');
  const turn = await revisionOf(plan);
  const reworded = [check('sign', [], { goal: 'Sign the sums.' }), aStep('file', ['sign'])];
  await send(new RevisePlan({ planId: plan.id, by: 'ada', draft: { title: 'Audit', steps: reworded } }));
  await comesTo(card, (one) => /Touches finished steps.*Sign the sums/.test(contentOf(one)));
  await rig.end(turn);
  await slack.click('ada', card, 'Discard');
  expect(buttonLabels(await comesTo(card, 'Discarded'))).not.toContain('Approve');
});

test('a plan of 250 steps has a picture, and takes a note on its last step', async () => {
  const steps = Array.from({ length: 250 }, (_, index) => aStep(`m${index}`, index ? [`m${index - 1}`] : []));
  const { plan, card } = await draft('Migration', steps);
  expect(Math.min(...(await sizeOfPicture(card)))).toBeGreaterThan(2000);
  await open('ben', card, 'All steps', 'Page 1 of 21');
  await slack.clickInView('ben', 'modal', 'Next');
  await modalWith('ben', 'Build m23.');
  await slack.clickInView('ben', 'modal', 'Give feedback');
  await modalWith('ben', '201 to 250');
  await slack.sendModal('ben', { note: 'Keep a backup.', 'step-3': 'm249', later: 'later' });
  await comesTo(card, 'On m249: Keep a backup.');
  expect((await planOf(plan)).revising).toBe(false);
});

test('a plan that policy approved says so, and steps that cannot start share one notice with Retry', async () => {
  const policy = { plans: { maxSteps: 5, onlySaved: false } };
  await send(new SetPlanPolicy({ projectId: 'attic', by: 'ada', policy }));
  await slack.post('/github/faults', { fault: 500, path: 'adjutant.project.yaml', count: 1000 });
  // This project has no channel.
  const { plan, card, below } = await draft('Tidy', [aStep('a'), aStep('b')], {
    projectId: 'attic',
    channel: 'dm-ada',
  });
  await below("approved by the project's policy.");
  await comesTo(card, '2 could not start');
  const notices = async () =>
    (await slack.messages('dm-ada')).filter(({ text }) => text.includes(`of Plan ${plan.number} could not start`));
  await slack.click('ada', await below('could not start'), 'Retry');
  await until('a notice of the second failure', async () => (await notices()).length > 1);
  await until('both to fail again', async () =>
    (await planOf(plan)).steps.every(({ status }) => status === 'start-failed'),
  );
  expect(JSON.stringify(await slack.openHomeTab('ada', 'Needs you'))).toContain('A step could not start');
  await slack.clickInView('ada', 'home', 'Retry');
  await until('a notice of the third failure', async () => (await notices()).length > 2);
  await slack.click('ada', card, 'Stop');
  await comesTo(card, 'Stopped');
  expect(await notices()).toHaveLength(3);
});

test("a former member's plan gets a new card with whoever takes it over, and their DM hears no more", async () => {
  const steps = Array.from({ length: 6 }, (_, index) => check(`c${index}`));
  const { plan, card } = await draft('Orphan', steps, { projectId: 'attic', channel: 'dm-ben', requester: 'ben' });
  await until('its thread to be recorded', async () => (await planOf(plan)).cardThread);
  const shared = await draft('Shared', [check('one')], { requester: 'ben' });
  await slack.click('ben', shared.card, 'Approve');
  const waiting = await shared.below('this step is yours');
  await send(new RemoveMember('acme', { personId: 'ben', by: 'ada' }));
  await comesTo(shared.card, (one) => buttonLabels(one).includes('Return to planning'));
  await comesTo(card, 'no longer followed here');
  await send(new AddPlanNote({ planId: plan.id, by: 'ada', noteId: randomUUID(), text: 'Mine soon.' }));
  await send(new ReturnToPlanning({ planId: plan.id, by: 'ada', noteId: randomUUID(), reason: 'Mine now.' }));
  const own = await slack.waitForButton('dm-ada', 'Approve', (one) => contentOf(one).includes('Mine now.'));
  expect(own.text).toContain('Orphan');
  expect(contentOf(await comesTo(card, 'no longer followed'))).not.toContain('Mine');
  expect((await revisionOf(plan)).audience).toMatchObject({ channel: 'dm-ada', ts: own.ts });

  await send(new ReturnToPlanning({ planId: shared.plan.id, by: 'ada', noteId: randomUUID(), reason: 'This too.' }));
  await slack.waitForButton('shop', 'Approve', (one) => contentOf(one).includes('This too.'));
  for (const old of [shared.card, waiting]) await comesTo(old, 'no longer followed here');
});

test('the cards of a deleted project ask for nothing more', async () => {
  const idle = await draft('Idle', [check('one')]);
  const { plan, card, below } = await draft('Busy', [check('one'), check('two', ['one'])]);
  await slack.click('ada', card, 'Approve');
  const checkpoint = await below('this step is yours');
  const proposal = { proposer: { kind: 'coordinator' }, reason: 'Needless.', changes: [{ op: 'remove', id: 'two' }] };
  await send(new ProposeAmendment({ planId: plan.id, amendmentId: randomUUID(), ...proposal }));
  const amendment = await below('asks to change the plan');
  await send(new DeleteProject({ projectId: 'shop', by: 'ada' }));
  for (const each of [card, idle.card, checkpoint, amendment]) {
    expect(buttonLabels(await comesTo(each, 'went with its project'))).toEqual([]);
  }
});
