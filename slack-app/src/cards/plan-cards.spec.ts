import { describe, expect, test } from '@jest/globals';
import { MAX_PLAN_STEPS, PlanStatus } from '#contracts';
import { buttonsOf } from '../../../services/playground/src/slack/block-kit/buttons.js';
import { checkMessageBlocks, modalView } from '../../../services/playground/src/slack/block-kit/check.js';
import { LIMITS } from './limits.js';
import { amendmentCard, amendmentModal } from './plan-amendment.js';
import { checkpointCard, checkpointModal, passModal, rejectModal } from './plan-checkpoint.js';
import { planModal, STEPS_PER_PAGE } from './plan-modal.js';
import { feedbackModal, NOTES_PER_PAGE, notesModal } from './plan-notes.js';
import { failedStartNews, settledNews } from './plan-notices.js';
import { pageOf } from './plan-parts.js';
import { graphSvg, titleLines } from './plan-picture.js';
import { planCard } from './plan.js';
import { samplePlan, sampleStep, viewOfStep } from './sample-plans.js';

const many = (length, item) => Array.from({ length }, (_, index) => item(index));
const textsIn = (value) =>
  Object.entries(value ?? {}).flatMap(([key, inner]) =>
    typeof inner === 'object' ? textsIn(inner) : key === 'text' ? [inner] : [],
  );
const wordsOf = ({ blocks }) => textsIn(blocks).join('');
const labelsOf = ({ blocks }) => buttonsOf(blocks).map(({ text }) => text.text);
const details = { project: 'shop', notes: [] };
const nothing = { inserted: [], changed: [], removed: [], superseded: [] };
const anAmendment = (difference, fields = {}) => ({
  ...{ amendmentId: 'a', proposer: { kind: 'coordinator' }, status: 'open', digest: 'd' },
  ...{ difference: { ...nothing, ...difference }, ...fields },
});

describe.each(['&', '<!channel>', '<@ben>', '😀', 'a\n', '<https://evil.test|ok>'])('a plan full of %j', (unit) => {
  const fill = (length) => unit.repeat(length).slice(0, length).toWellFormed();
  const idOf = (index) => String(index).padStart(40, 's');
  const fields = many(10, (index) => ({
    ...{ name: idOf(index), label: fill(150), required: true },
    choices: index % 2 ? many(25, (at) => `${at}${fill(73)}`) : undefined,
  }));
  const words = { title: fill(200), goal: fill(4000), acceptance: many(10, () => fill(500)), fields };
  const things = many(20, () => fill(80));
  const ids = many(MAX_PLAN_STEPS, idOf);
  const steps = ids.map((id, index) =>
    sampleStep(id, { ...words, kind: 'checkpoint', needs: things, produces: things, depends_on: ids.slice(0, index) }),
  );
  const notes = many(NOTES_PER_PAGE, (index) => ({
    ...{ noteId: `n${index}`, by: 'ada', words: fill(3000), wasOn: { id: 'old', title: fill(200) } },
  }));
  const plan = samplePlan(steps, { title: fill(200), requester: 'ada', number: 1e6, notes });
  const around = { project: fill(100), goal: fill(4000), notes: notes.slice(0, 3), picture: 'F0123456789' };

  function expectInert(texts) {
    expect(texts.filter((text) => /<!|<@(?!ada>)/.test(text) || !text.isWellFormed())).toEqual([]);
  }
  function expectCard(forms) {
    for (const { text, blocks } of forms) {
      checkMessageBlocks(blocks);
      expect(textsIn(blocks).join('').length).toBeLessThanOrEqual(LIMITS.blocksText);
      expect(text.length).toBeLessThanOrEqual(LIMITS.text);
      expect([text, ...textsIn(blocks.filter((block) => block.text?.type === 'mrkdwn'))].join()).not.toContain('<http');
      expectInert([text, ...textsIn(blocks)]);
    }
  }
  function expectModal(modal) {
    expect(modalView.safeParse(modal).error).toBeUndefined();
    expectInert(textsIn(modal));
  }

  test('fits its card in every status, and pings nobody', () => {
    const failed = { ...plan.steps[0], status: 'start-failed', attempts: [{ reason: fill(2000) }] };
    for (const status of PlanStatus.options) {
      expectCard(planCard({ ...plan, status, steps: [failed, ...plan.steps.slice(1)] }, around));
    }
    const justFits = [sampleStep('a', { ...words, fields: [], acceptance: words.acceptance.slice(0, 6) })];
    const superseded = steps.map(({ id, title }, index) => ({ id, title, finished: index % 2 === 0 }));
    expectCard(planCard({ ...plan, superseded, steps: [failed] }, { ...around, steps: justFits }));
    expectCard(planCard({ ...plan, steps: plan.steps.slice(0, 8) }, { ...around, steps: steps.slice(0, 8) }));
    expectCard([failedStartNews(plan, ids[0], fill(2000))]);
    expectCard([settledNews({ ...plan, steps: plan.steps.map((step) => ({ ...step, status: 'failed' })) })]);
  });

  test('fits its modals', () => {
    expectModal(planModal(plan, pageOf(steps, 19, STEPS_PER_PAGE), around));
    expectModal(feedbackModal(plan, 'note'));
    expectModal(notesModal(plan, pageOf(notes, 0, NOTES_PER_PAGE)));
  });

  test('fits an amendment', () => {
    const superseded = steps.map(({ id, title }, index) => ({ id, title, finished: index % 2 === 0 }));
    const changed = steps.slice(0, 25).map((after) => ({ before: sampleStep(after.id), after }));
    const read = { reason: fill(3000), note: fill(3000), inserted: steps.slice(0, 25), changed };
    for (const status of ['open', 'lapsed']) {
      const amendment = anAmendment({ superseded }, { status, whyLapsed: fill(2000) });
      expectCard(amendmentCard(plan, amendment, read));
      expectModal(amendmentModal(plan, amendment, read, 2));
    }
  });

  test('fits a checkpoint', () => {
    const running = { ...plan, status: 'running' };
    const waiting = { ...words, stepId: ids[0], attempt: { attempt: 1, step: words, status: 'waiting' } };
    const answered = {
      ...{ ...waiting, note: fill(3000), answers: Object.fromEntries(fields.map(({ name }) => [name, fill(3000)])) },
      attempt: { ...waiting.attempt, status: 'done', answer: { by: 'ada' }, superseded: true },
    };
    for (const checkpoint of [waiting, answered]) {
      expectCard(checkpointCard(running, checkpoint));
      for (const modal of [checkpointModal, passModal, rejectModal]) expectModal(modal(running, checkpoint));
    }
  });
});

test('a small draft shows every word, and a 12-wide one every step', () => {
  const small = [sampleStep('cart'), sampleStep('page', { depends_on: ['cart'], needs: ['cart API'] })];
  expect(wordsOf(planCard(samplePlan(small), { ...details, steps: small })[0])).toMatch(
    /The shop has a cart.\nDone when: Its tests pass.*After: cart\nNeeds: cart API/s,
  );
  const wide = [sampleStep('base'), ...many(12, (index) => sampleStep(`lang-${index}`, { depends_on: ['base'] }))];
  expect(wordsOf(planCard(samplePlan(wide), details)[0]).match(/lang-\d+ · after base/g)).toHaveLength(12);
});

test('a long plan lists first what needs attention, and its pages hold every step once', () => {
  const steps = many(200, (index) => sampleStep(`m${index}`));
  const statusOf = (index) =>
    index === 190 ? 'waiting' : index === 180 ? 'running' : index < 150 ? 'done' : 'pending';
  const views = steps.map((step, index) => viewOfStep(step, statusOf(index)));
  const plan = samplePlan(steps, { status: 'running', approval: { by: 'ada' }, steps: views });
  expect(wordsOf(planCard(plan, details)[0])).toMatch(
    /ada>\.◆ Build the m190 .*\n◐ Build the m180 .*and 175 more.*150 of 200 done · 1 running · 1 needs a person/s,
  );
  const pages = many(17, (page) => wordsOf(planModal(plan, pageOf(steps, page, STEPS_PER_PAGE), details)));
  expect(pages.join().match(/(?<=The shop has a )m\d+/g)).toEqual(steps.map(({ id }) => id));
  const menus = feedbackModal(plan, 'note').blocks.filter(({ element }) => element?.type === 'static_select');
  expect(menus.flatMap(({ element }) => element.options.map(({ value }) => value))).toEqual(steps.map(({ id }) => id));
});

test('a draft whose requester has left can be taken over, and not approved', () => {
  const labels = labelsOf(planCard(samplePlan([sampleStep('a')]), { ...details, departed: true })[0]);
  expect([labels.includes('Return to planning'), labels.includes('Approve')]).toEqual([true, false]);
});

test('an amendment shows only what differs, and never hides that it touches finished work', () => {
  const [cart, old] = [sampleStep('cart'), sampleStep('old')];
  const after = { ...cart, acceptance: [...cart.acceptance, 'It is fast.'], goal: 'A quick cart.' };
  const amendment = anAmendment({ removed: [old], superseded: [cart, old].map((one) => ({ ...one, finished: true })) });
  const read = { reason: 'Too slow.', inserted: [], changed: [{ before: cart, after }] };
  const [card] = amendmentCard(samplePlan([cart]), amendment, read);
  expect(wordsOf(card)).toMatch(
    /cart− Goal: The shop has a cart.\n\+ Goal: A quick cart.\n\+ Done when: It is fast.Remove Build the old oldDo again Build the cart cartApprove/,
  );
  const [long] = amendmentCard(samplePlan([cart]), amendment, {
    ...read,
    inserted: many(30, (at) => sampleStep(`n${at}`)),
  });
  expect(wordsOf(long)).toContain('Touches finished steps, whose old results are kept: cart, old');
  expect([card, long].map((one) => labelsOf(one).includes('Whole amendment'))).toEqual([false, true]);
});

describe('the picture', () => {
  test('breaks a title between words, and ends a long one', () => {
    expect(titleLines('Translate the checkout page')).toEqual(['Translate the checkout', 'page']);
    expect(titleLines('W'.repeat(200))).toEqual(['W'.repeat(12), `${'W'.repeat(11)}…`]);
  });

  test('keeps a title text', async () => {
    const svg = await graphSvg([sampleStep('a', { title: '<image/>&\u0000\uFFFF' })]);
    expect(svg).toContain('>&#60;image/&#62;&#38;\uFFFD\uFFFD<');
  });

  test.each([
    ['in a chain', (index) => (index ? [`m${index - 1}`] : [])],
    ['side by side', () => []],
  ])('has each of 250 steps %s once, unshrunk and in no thin strip', async (_shape, before) => {
    const svg = await graphSvg(many(250, (index) => sampleStep(`m${index}`, { depends_on: before(index) })));
    const [width, height, natural] = /width="(\d+)" height="(\d+)" viewBox="0 0 (\d+)/.exec(svg).slice(1).map(Number);
    expect(svg.match(/(?<=>)m\d+(?=<)/g)).toEqual(many(250, (index) => `m${index}`));
    expect(width).toBeGreaterThanOrEqual(natural);
    expect(Math.max(width / height, height / width)).toBeLessThan(2);
  });
});
