import type { PlanNeed, WholeSavedPlan } from '#contracts';
import { planListCard, planNeedRow, planRow, type ListedPlan } from './home-plans.js';
import { policyForm, policyModal } from './policy-form.js';
import type { Sample } from './samples.js';
import {
  draftedModal,
  exportedModal,
  importForm,
  savedModal,
  savePlanForm,
  startSavedForm,
} from './saved-plan-forms.js';
import { savedPlanRow } from './saved-plans.js';

const by = 'U0000000002';
const project = { id: 'shop', name: 'shop', repo: 'acme/shop' };
const plan: ListedPlan = {
  ...{ id: 'plan', projectId: 'shop', project: 'shop', number: 3, title: 'A checkout page', version: 1 },
  ...{ status: 'running', requester: by, steps: 5, done: 2 },
};
const needs: PlanNeed[] = [
  { kind: 'approval', plan },
  { kind: 'amendment', plan, amendmentId: 'rates' },
  { kind: 'checkpoint', plan, stepId: 'wording', attempt: 1, title: 'Choose the wording' },
  { kind: 'start-failed', plan, stepId: 'cart', title: 'The cart', reason: 'GitHub did not answer.' },
  { kind: 'failed', plan },
  { kind: 'orphaned', plan },
];
const saved: WholeSavedPlan = {
  ...{ id: 'saved', projectId: 'shop', name: 'Translation', by, steps: 2, parameters: ['language'] },
  file: { format: 'adjutant-plan', version: 1, title: 'Add {{ language }}', steps: [] },
  uses: { language: 'Add {{ language }}' },
};
const policy = { plans: { maxSteps: 5, onlySaved: true }, amendments: { ops: ['insert' as const], perPlan: 3 } };

export const HOME_PLAN_SAMPLES: Sample[] = [
  { name: 'plans in App Home', surface: 'home', blocks: [...planRow(plan), ...savedPlanRow(saved, project, true)] },
  { name: 'what plans need', surface: 'home', blocks: needs.flatMap((need) => planNeedRow(need, plan, 'A reason.')) },
  { name: 'list of plans', surface: 'message', blocks: planListCard([plan], 1, false)[0].blocks ?? [] },
  ...Object.entries({
    'saving a plan': savePlanForm(plan, 'new'),
    'plan that was saved': savedModal(saved),
    'starting a saved plan': startSavedForm(saved, 'new'),
    'saved plan that was started': draftedModal(plan, project),
    'importing a plan': importForm([project], 'new'),
    'plan that was exported': exportedModal('translation.plan.json'),
    'plan policy': policyModal(project, { policy, by }),
    'plan policy, for its owner': policyForm(project, policy),
  }).map(([name, { blocks }]): Sample => ({ name, surface: 'modal', blocks })),
];
