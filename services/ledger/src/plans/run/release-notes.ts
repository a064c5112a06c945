import { currentAttempt, fenceUntrusted, STEP_LABELS, type PlanView, type StepView } from '#contracts';
import type { Texts } from '#eventing';

const STEPS_LISTED = 50;

/** How the amendment that this task last proposed was decided. */
export async function amendmentNews(plan: PlanView, taskId: string, texts: Texts): Promise<string | undefined> {
  const amendment = plan.amendments.findLast(({ proposer }) => proposer.taskId === taskId);
  if (!amendment) return undefined;
  const { status, reason, note, whyLapsed } = amendment;
  const outcome = status === 'lapsed' ? `has lapsed (${whyLapsed})` : `was ${status}`;
  return [
    `The amendment to plan ${plan.number} that this task proposed ${outcome}. Its own step stands as written.`,
    fenceUntrusted("the amendment's reason", await texts.read(reason)),
    ...(note ? [fenceUntrusted("the requester's answer", await texts.read(note))] : []),
  ].join('\n');
}

export const stepGoesOn = (plan: PlanView, taskNumber: number, news: string | undefined): string =>
  [
    ...(news ? [news] : []),
    `Plan ${plan.number} no longer holds the task. Any job that was at work was stopped, and its engineer's disk and ` +
      `branch are kept. Look at where it stands, and carry on task #${taskNumber}.`,
  ].join('\n');

function lineOf(step: StepView): string {
  const commit = step.status === 'done' ? currentAttempt(step)?.commit : undefined;
  const result = commit ? `, pull request #${commit.pullRequest}${commit.verified ? '' : ' (not verified)'}` : '';
  return `- ${step.id}: ${STEP_LABELS[step.status]}${result}`;
}

/** For the task whose work the plan was. */
export function planOutcome({ number, status, steps }: PlanView): string {
  const undoneFirst = [...steps].sort((a, b) => Number(a.status === 'done') - Number(b.status === 'done'));
  const more = steps.length - STEPS_LISTED;
  return [
    `Plan ${number} is ${status}. It was drafted for this task.`,
    ...undoneFirst.slice(0, STEPS_LISTED).map(lineOf),
    ...(more > 0 ? [`read_plan has the other ${more} steps.`] : []),
    status === 'done'
      ? "If that meets the task's acceptance, set it done, and say which pull requests hold the work."
      : 'Do not do its work some other way unasked. Ask the requester how to go on, with the status needs_input.',
  ].join('\n');
}
