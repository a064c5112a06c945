import type { Button, KnownBlock } from '@slack/types';
import { PLAN_LABELS, type PlanNeed, type PlanStatus, type PlanSummary } from '#contracts';
import { clip } from '#platform';
import { buttons, context, richText, section, type Card, type Text } from './blocks.js';
import { retryButton, returnButton, reviewAmendmentButton } from './plan-buttons.js';
import { reviewCheckpointButton, reviewPlanButton } from './plan-buttons.js';
import { planMoreButton } from './saved-plans.js';
import { counted, escaped, link, oneLine } from './text.js';
import { planPageButton } from './watch.js';

export const PLANS_IN_A_MESSAGE = 10;

/** `holder` is its requester's name, when that is not the reader. A mention would ping them. */
export type ListedPlan = PlanSummary & { project: string; link?: string; holder?: string };

const headline = ({ project, number, title, link: url }: ListedPlan): string =>
  `*${link(url, `${escaped(project, 150)} Plan ${number}`)}*  ${escaped(oneLine(title), 400)}`;

const NOT_RUN: PlanStatus[] = ['draft', 'discarded'];

function summaryOf(plan: ListedPlan): string {
  const { status, steps, done, holder } = plan;
  const progress =
    done || !NOT_RUN.includes(status) ? `${done} of ${counted(steps, 'step')} done` : counted(steps, 'step');
  const facts = [PLAN_LABELS[status], progress, holder && escaped(oneLine(holder), 100)];
  return `${headline(plan)}\n${facts.filter(Boolean).join('  ·  ')}`;
}

export const planRow = (plan: ListedPlan): KnownBlock[] => [
  section(summaryOf(plan)),
  buttons(reviewPlanButton(plan.id, 'Details'), planPageButton(plan.id), planMoreButton(plan.id)),
];

function askOf(need: PlanNeed): { what: string; answers: Button[] } {
  const { id, steps, done } = need.plan;
  const review = (button: Button): Button[] => [{ ...button, style: 'primary' }];
  switch (need.kind) {
    case 'approval':
      return {
        what: `:clipboard: A draft of ${counted(steps, 'step')} waits for your approval`,
        answers: review(reviewPlanButton(id)),
      };
    case 'amendment':
      return {
        what: ':memo: An amendment waits for you, and no step starts until you decide',
        answers: review(reviewAmendmentButton(id, need.amendmentId)),
      };
    case 'checkpoint':
      return {
        what: `:raised_hand: A checkpoint waits for you: ${escaped(oneLine(need.title), 400)}`,
        answers: review(reviewCheckpointButton(id, need.stepId, need.attempt)),
      };
    case 'start-failed':
      return {
        what: `:warning: A step could not start: ${escaped(oneLine(need.title), 400)}`,
        answers: [retryButton(id)],
      };
    case 'failed':
      return {
        what: `:x: It failed, with ${done} of ${counted(steps, 'step')} done`,
        answers: [...review(reviewPlanButton(id)), returnButton(id)],
      };
    case 'orphaned':
      return {
        what: ':door: Its requester has left. Take it over with Return to planning, or review and discard it',
        answers: [...review(reviewPlanButton(id)), returnButton(id)],
      };
  }
}

/** `words`: why an amendment is proposed, or why a step could not start. */
export function planNeedRow(need: PlanNeed, plan: ListedPlan, words?: string): KnownBlock[] {
  const { what, answers } = askOf(need);
  return [
    section(`${headline(plan)}\n${what}`),
    ...(words ? [richText({ quote: clip(words, 600) })] : []),
    buttons(...answers, planPageButton(plan.id, 'stepId' in need ? need.stepId : undefined)),
  ];
}

export function planListCard(plans: ListedPlan[], total: number, withEnded: boolean): Card<Text> {
  const noun = withEnded ? 'plan' : 'open plan';
  const newest = total > plans.length ? `The newest ${plans.length} of ` : '';
  const text = total ? `${newest}${counted(total, noun)}` : `There are no ${noun}s.`;
  const more = withEnded ? '' : '`plans all` also lists those that are done or discarded. ';
  const rows = plans.map(
    (plan) => ({ ...section(summaryOf(plan)), accessory: reviewPlanButton(plan.id, 'Details') }) as KnownBlock,
  );
  return [
    {
      text,
      blocks: [section(`*${text}*`), ...rows, context(`${more}My Home tab has every plan, and the saved ones.`)],
    },
  ];
}
