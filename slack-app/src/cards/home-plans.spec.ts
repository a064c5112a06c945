import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { SAVED_PLAN_LIMITS } from '#contracts';
import {
  expectValidCard,
  expectValidHome,
  expectValidView,
  forAll,
  hostileText,
} from '../../../test/support/hostile.js';
import { planListCard, planNeedRow, planRow, PLANS_IN_A_MESSAGE } from './home-plans.js';
import { ROW_BLOCKS } from './home.js';
import { policyForm, policyModal } from './policy-form.js';
import { draftedModal, importForm, savedModal, savePlanForm, startSavedForm } from './saved-plan-forms.js';
import { savedPlanRow } from './saved-plans.js';

const link = `https://acme.slack.com/archives/C0000000001/p${'1'.repeat(100)}`;
const aPlan = (fields) => ({
  id: 'p',
  number: 3,
  project: 'shop',
  status: 'running',
  steps: 250,
  done: 7,
  link,
  ...fields,
});

test('rows, lists and forms stay valid whatever a plan says', () =>
  forAll(fc.tuple(hostileText(200), hostileText(3000), hostileText(75)), ([title, words, name]) => {
    const plan = aPlan({ title, holder: name, project: name });
    const project = { id: 'shop', name, repo: 'acme/shop' };
    const parameters = Array.from({ length: SAVED_PLAN_LIMITS.parameters }, (_, index) => `p${index}`.padEnd(40, 'x'));
    const uses = Object.fromEntries(parameters.map((one) => [one, title]));
    const saved = { id: 's', projectId: 'shop', name, by: 'ada', steps: 250, parameters, uses };
    const needs = ['approval', 'amendment', 'checkpoint', 'start-failed', 'failed'].map((kind) =>
      planNeedRow({ kind, plan, title, stepId: 'a', attempt: 1, amendmentId: 'x' }, plan, words),
    );
    const rows = [...needs, planRow(plan), savedPlanRow(saved, project, true)];
    expect(Math.max(...rows.map(({ length }) => length))).toBeLessThanOrEqual(ROW_BLOCKS);
    expectValidHome(rows.flat());
    expectValidCard(planListCard(Array(PLANS_IN_A_MESSAGE).fill(plan), 99, false));
    [savePlanForm(plan, 's'), savedModal(saved), startSavedForm(saved, 'p'), draftedModal(plan, project)].forEach(
      expectValidView,
    );
    [importForm([project], 'i'), policyForm(project, {}), policyModal(project)].forEach(expectValidView);
  }));

test('a row counts progress only once there is some to expect', () => {
  const words = (fields) => planRow(aPlan({ title: 'Checkout', steps: 5, done: 0, ...fields }))[0].text.text;
  expect(words({ status: 'draft' })).toMatch(/Draft {2}· {2}5 steps$/);
  expect(words({ status: 'draft', done: 2 })).toContain('2 of 5 steps done');
  expect(words({ holder: 'Ben' })).toMatch(/Running {2}· {2}0 of 5 steps done {2}· {2}Ben$/);
});
