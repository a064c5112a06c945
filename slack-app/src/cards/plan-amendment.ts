import type { KnownBlock } from '@slack/types';
import type { AmendmentView, PlanDifference, PlanView, WholeStep } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, firstLines, section, span } from './blocks.js';
import type { Card, Passage, Text } from './blocks.js';
import { PLAN_ACTIONS, reviewAmendmentButton } from './plan-buttons.js';
import { cardOf, formOf, modalOf, pageOf, pager, remarkInput, ROOM, short, sizeOf } from './plan-parts.js';
import type { Modal, Part } from './plan-parts.js';
import { fieldInWords, lossWarnings, stepName, stepPassage } from './plan-steps.js';
import { decidedBy } from './plan.js';
import { counted, escaped, mention, oneLine } from './text.js';
import { planPageButton } from './watch.js';

const CHANGES_PER_PAGE = 12;

export interface AmendmentDetails {
  reason: string;
  /** Why it was declined. */
  note?: string;
  inserted: WholeStep[];
  changed: { before: WholeStep; after: WholeStep }[];
}

const ASPECTS: Record<string, (step: WholeStep) => string[]> = {
  Title: ({ title }) => [title],
  Kind: ({ kind }) => [kind],
  Goal: ({ goal }) => [goal],
  'Done when': ({ acceptance }) => acceptance,
  After: ({ depends_on }) => depends_on,
  Needs: ({ needs }) => needs,
  Produces: ({ produces }) => produces,
  Asks: ({ fields }) => fields.map(fieldInWords),
};

function changePassage({ before, after }: AmendmentDetails['changed'][number]): Passage {
  const rows = Object.entries(ASPECTS).flatMap(([label, of]) => {
    const [was, is] = [of(before), of(after)];
    return [
      ...was.filter((item) => !is.includes(item)).map((item) => `− ${label}: ${oneLine(item)}`),
      ...is.filter((item) => !was.includes(item)).map((item) => `+ ${label}: ${oneLine(item)}`),
    ];
  });
  return { lines: [[span('Change '), ...stepName(after)]], quote: rows.join('\n') };
}

function passagesOf({ removed, superseded }: PlanDifference, { inserted, changed }: AmendmentDetails): Passage[] {
  const again = superseded.filter(({ id }) => !removed.some((step) => step.id === id));
  const lines = (verb: string, steps: { id: string; title: string }[]): Passage[] =>
    steps.map((step) => ({ lines: [[span(verb), ...stepName(step)]] }));
  return [
    ...inserted.map((step) => stepPassage(step, undefined, [span('Add ')])),
    ...changed.map(changePassage),
    ...lines('Remove ', removed),
    ...lines('Do again ', again),
  ];
}

function proposerOf({ steps, removed }: PlanView, { proposer: { kind, taskId } }: AmendmentView): string {
  const step = [...steps, ...removed].find(({ attempts }) => taskId && attempts.some((one) => one.taskId === taskId));
  return kind === 'coordinator' || !step ? `the ${kind}` : `the ${kind} of \`${step.id}\``;
}

function standingOf(plan: PlanView, amendment: AmendmentView): string {
  const { status, decision, whyLapsed = '' } = amendment;
  const [proposer, by] = [proposerOf(plan, amendment), decision ? ` by ${decidedBy(decision)}` : ''];
  switch (status) {
    case 'open':
      return `${mention(plan.requester)}, ${proposer} asks to change the plan. No step starts until you decide.`;
    case 'approved':
      return `:white_check_mark: Approved${by}. Proposed by ${proposer}.`;
    case 'declined':
      return `:no_entry_sign: Declined${by}, so the plan is as it was. Proposed by ${proposer}.`;
    case 'lapsed':
      return `:hourglass: It lapsed, and changed nothing. ${escaped(whyLapsed, 500)}`;
  }
}

const top = (plan: PlanView, amendment: AmendmentView, reason: string): Part[] => [
  { heading: `Amendment to Plan ${plan.number}: ${short(plan.title, 200)}` },
  section(standingOf(plan, amendment)),
  { heading: 'Why', quote: reason },
  ...lossWarnings(amendment.difference),
];

const about = (plan: PlanView, { amendmentId, digest }: AmendmentView): string => `${plan.id}:${amendmentId}:${digest}`;

function answers(plan: PlanView, amendment: AmendmentView, isCut = false): KnownBlock {
  const value = about(plan, amendment);
  const decisions = [
    button('Approve', PLAN_ACTIONS.amend, { value, style: 'primary' }),
    button('Decline', PLAN_ACTIONS.decline, { value }),
    button('Decline with reason…', PLAN_ACTIONS.explain, { value }),
  ];
  return buttons(
    ...(amendment.status === 'open' ? decisions : []),
    ...(isCut ? [reviewAmendmentButton(plan.id, amendment.amendmentId, 'Whole amendment')] : []),
    planPageButton(plan.id),
  );
}

const declineNote = (note = '', max = note.length): Passage[] =>
  note ? [{ heading: 'Reason for declining', quote: clip(note, max) }] : [];

export function amendmentCard(plan: PlanView, amendment: AmendmentView, details: AmendmentDetails): Card<Text> {
  const reason = clip(details.reason, 1500);
  const all = passagesOf(amendment.difference, details);
  const fits = all.length <= CHANGES_PER_PAGE && sizeOf(all) <= ROOM;
  const names = all.slice(0, 25).flatMap(({ lines = [] }) => lines.slice(0, 1));
  const shortened = [
    { lines: firstLines(names, all.length, ROOM) },
    context(`*Whole amendment* has every word of its ${counted(all.length, 'change')}.`),
  ];
  return cardOf(`Amendment to Plan ${plan.number}: ${standingOf(plan, amendment)}`, [
    ...top(plan, amendment, reason),
    ...(fits ? all : shortened),
    ...declineNote(details.note, 600),
    answers(plan, amendment, !fits || reason !== details.reason),
  ]);
}

export function amendmentModal(plan: PlanView, amendment: AmendmentView, details: AmendmentDetails, page = 0): Modal {
  const changes = pageOf(passagesOf(amendment.difference, details), page, CHANGES_PER_PAGE);
  return modalOf('Amendment', [
    ...top(plan, amendment, details.reason),
    ...changes.items,
    ...pager(changes, PLAN_ACTIONS.amendment, `${plan.id}:${amendment.amendmentId}`),
    ...declineNote(details.note),
    answers(plan, amendment),
  ]);
}

export const declineModal = (plan: PlanView, amendment: AmendmentView): Modal =>
  formOf('Decline the amendment', 'Decline', { id: PLAN_ACTIONS.explain, about: about(plan, amendment) }, [
    remarkInput('note', 'Why, or what to do instead'),
    context(`Plan ${plan.number} goes on as it was, and its agents read this.`),
  ]);
