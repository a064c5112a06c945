import type { Decision, PlanView } from '#contracts';
import { buttons, section, type Text } from './blocks.js';
import { retryButton, reviewPlanButton } from './plan-buttons.js';
import { progressOf, someOf } from './plan-steps.js';
import { decidedBy } from './plan.js';
import { escaped, mention } from './text.js';
import { planPageButton } from './watch.js';

const news = (text: string, ...actions: Parameters<typeof buttons>): Text => ({
  text,
  blocks: [section(text), buttons(...actions)],
});

export const approvedByPolicy = ({ id, number, requester }: PlanView, decision: Decision): Text =>
  news(
    `${mention(requester)} Plan ${number} has started without asking you. It was approved by ${decidedBy(decision)}.`,
    reviewPlanButton(id),
  );

export const revisedNews = ({ id, number, requester }: PlanView): Text =>
  news(`${mention(requester)} Plan ${number} was revised. Its card above shows the new draft.`, reviewPlanButton(id));

export const notRevisedNews = ({ id, number, requester }: PlanView): Text =>
  news(
    `${mention(requester)} The coordinator left Plan ${number} as it was. Approve it, give more feedback, or ask again under Notes.`,
    reviewPlanButton(id),
  );

export const failedStartNews = ({ id, number, requester }: PlanView, stepId: string, reason: string): Text =>
  news(
    `:warning: ${mention(requester)} Step \`${stepId}\` of Plan ${number} could not start. ${escaped(reason, 2000)}`,
    retryButton(id),
  );

export const stoppedNews = ({ id, number, requester }: PlanView, by: string): Text =>
  news(`${mention(requester)}, ${mention(by)} stopped Plan ${number}. Only you can resume it.`, reviewPlanButton(id));

export function settledNews(plan: PlanView): Text {
  const { id, number, requester, status, steps } = plan;
  if (status === 'done') {
    return news(`:white_check_mark: ${mention(requester)} Plan ${number} is done.`, planPageButton(id));
  }
  const failed = steps.filter((step) => step.status === 'failed').map((step) => `\`${step.id}\``);
  return news(
    `:warning: ${mention(requester)} Plan ${number} failed at ${someOf(failed)}. ${progressOf(plan)}.`,
    reviewPlanButton(id),
    planPageButton(id),
  );
}

export const planIsLeft = ({ id, number }: PlanView): Text =>
  news(`Plan ${number} is no longer followed here, since its requester has left the project.`, reviewPlanButton(id));

export const planIsGone = (): Text => ({ text: 'This plan went with its project, which was deleted.', blocks: [] });
