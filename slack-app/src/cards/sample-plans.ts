import type { AmendmentView, Attempt, PlanView, StepStatus, StepView, WholeStep } from '#contracts';
import type { Card, Text } from './blocks.js';
import { amendmentCard, amendmentModal, declineModal } from './plan-amendment.js';
import { checkpointCard, checkpointModal, passModal, rejectModal, type Checkpoint } from './plan-checkpoint.js';
import { planModal, returnModal, STEPS_PER_PAGE } from './plan-modal.js';
import { feedbackModal, notesModal } from './plan-notes.js';
import { failedStartNews, settledNews } from './plan-notices.js';
import { pageOf, type Modal } from './plan-parts.js';
import { planCard } from './plan.js';
import type { Sample } from './samples.js';

const ADA = 'U0000000001';

export const sampleStep = (id: string, fields: Partial<WholeStep> = {}): WholeStep => ({
  ...{ id, kind: 'work', title: `Build the ${id}`, goal: `The shop has a ${id}.`, acceptance: ['Its tests pass.'] },
  ...{ depends_on: [], needs: [], produces: [], fields: [] },
  ...fields,
});

export const viewOfStep = (step: WholeStep, status: StepStatus = 'pending'): StepView => {
  const { id, kind, title, depends_on, needs, produces } = step;
  return { id, kind, title, depends_on, needs, produces, words: `shop.${id}`, status, attempts: [] };
};

export const samplePlan = (steps: WholeStep[], fields: Partial<PlanView> = {}): PlanView => ({
  ...{ id: 'plan', projectId: 'shop', requester: ADA, conversationId: 'thread', source: 'coordinator' },
  ...{ number: 1, title: 'A checkout page', version: 1, status: 'draft', revising: false },
  ...{ steps: steps.map((step) => viewOfStep(step)), removed: [], notes: [], amendments: [] },
  ...fields,
});

const fields = [
  { name: 'button', label: 'What should the button say?', required: true },
  { name: 'tone', label: 'Tone', required: false, choices: ['Plain', 'Friendly'] },
];
const cart = sampleStep('cart', { produces: ['cart API'] });
const wording = sampleStep('wording', { kind: 'checkpoint', title: 'Pick the words', depends_on: ['cart'], fields });
const rates = sampleStep('rates', { depends_on: ['cart'], needs: ['cart API'] });
const many = Array.from({ length: 250 }, (_step, index) => sampleStep(`module-${index + 1}`));

const note = { noteId: 'note', by: ADA, text: 'shop.note', stepId: 'cart', words: 'Keep it in a cookie.' };
const draft = samplePlan([cart, wording], { notes: [note] });
const running: PlanView = {
  ...draft,
  status: 'running',
  approval: { by: ADA },
  steps: [viewOfStep(cart, 'done'), viewOfStep(wording, 'waiting')],
};
const details = { project: 'shop', goal: 'People can pay.', notes: [note] };

const amendment: AmendmentView = {
  ...{ amendmentId: 'amendment', proposer: { kind: 'engineer' }, reason: 'shop.why', status: 'open', digest: 'digest' },
  difference: { inserted: [], changed: [], removed: [], superseded: [{ ...cart, finished: true }] },
};
const changes = {
  reason: 'Shipping has no rates to read.',
  inserted: [rates],
  changed: [{ before: cart, after: { ...cart, goal: 'The cart knows its weight.' } }],
};
const attempt: Attempt = { attempt: 1, step: { title: wording.title, words: 'shop.wording' }, status: 'waiting' };
const checkpoint: Checkpoint = { ...wording, stepId: wording.id, attempt };

/** None has a picture, since Slack takes only a file that it holds. */
const CARDS: Record<string, Card<Text>> = {
  'draft plan': planCard(draft, { ...details, steps: [cart, wording] }),
  'draft plan of 250 steps': planCard(samplePlan(many), details),
  'running plan': planCard(running, details),
  amendment: amendmentCard(running, amendment, changes),
  checkpoint: checkpointCard(running, checkpoint),
  'step that could not start': [failedStartNews(running, 'cart', 'GitHub did not answer.')],
  'plan that is done': [settledNews({ ...running, status: 'done' })],
};

const MODALS: Record<string, Modal> = {
  "a plan's steps": planModal(samplePlan(many), pageOf(many, 1, STEPS_PER_PAGE), details),
  'feedback on a plan': feedbackModal(samplePlan(many), 'note'),
  "a plan's notes": notesModal(draft, pageOf([note], 0, 1)),
  'return to planning': returnModal(running, 'note'),
  'whole amendment': amendmentModal(running, amendment, changes),
  'declining an amendment': declineModal(running, amendment),
  'checkpoint, from Home': checkpointModal(running, checkpoint),
  'approving a checkpoint': passModal(running, checkpoint),
  'rejecting a checkpoint': rejectModal(running, checkpoint),
};

export const PLAN_CARD_SAMPLES: Sample[] = [
  ...Object.entries(CARDS).flatMap(([name, card]) =>
    card.map(({ blocks = [] }, index): Sample => ({
      name: index ? `${name}, plain form` : name,
      surface: 'message',
      blocks,
    })),
  ),
  ...Object.entries(MODALS).map(([name, { blocks }]): Sample => ({ name, surface: 'modal', blocks })),
];
