import { z } from 'zod';
import { currentAttempt, fenceUntrusted, readStep, shortSha, StepWords } from '#contracts';
import type { AttemptReport, PlanView, StepView, WholeStep } from '#contracts';
import type { Context, Texts } from '#eventing';
import { reportOn } from './report-on-step.js';

/** Under a `LongText`, with room for what a task gains later. */
const MAX_DETAIL = 60_000;
const MAX_SUMMARIES = 20;

const Answers = z.record(z.string(), z.string());

export const acceptanceOf = ({ acceptance }: WholeStep): string | undefined =>
  acceptance.map((condition) => `- ${condition.replace(/\s+/g, ' ')}`).join('\n') || undefined;

/** A passage is never cut, since that would leave its fence open. */
export function passagesWithin(passages: string[], planNumber: number, room = MAX_DETAIL): string {
  const kept: string[] = [];
  for (const passage of passages) {
    if (passage.length > room) continue;
    kept.push(passage);
    room -= passage.length + 2;
  }
  const left = passages.length - kept.length;
  return [...kept, ...(left ? [`${left} more did not fit here. read_plan has all of plan ${planNumber}.`] : [])].join(
    '\n\n',
  );
}

/** Nearest first. */
function ancestorsOf({ steps }: PlanView, step: StepView): StepView[] {
  const byId = new Map(steps.map((one) => [one.id, one]));
  const ids = new Set(step.depends_on);
  for (const id of ids) for (const parent of byId.get(id)?.depends_on ?? []) ids.add(parent);
  return [...ids].flatMap((id) => byId.get(id) ?? []);
}

export async function openNotes({ notes }: Pick<PlanView, 'notes'>, texts: Texts): Promise<string[]> {
  const open = notes.filter(({ resolvedBy }) => !resolvedBy);
  return Promise.all(
    open.map(async ({ text, stepId, wasOn }) => {
      const moved = wasOn ? `, written on the removed step "${wasOn.id}"` : '';
      const place = stepId ? `step "${stepId}"` : `the whole plan${moved}`;
      return `An open note on ${place}:\n${fenceUntrusted("a member's review note", await texts.read(text))}`;
    }),
  );
}

async function answersAt(checkpoint: StepView, texts: Texts): Promise<string> {
  const { answer, step = checkpoint } = currentAttempt(checkpoint) ?? {};
  const { fields } = StepWords.parse(JSON.parse(await texts.read(step.words)));
  const given = answer?.answers ? Answers.parse(JSON.parse(await texts.read(answer.answers))) : {};
  const lines = [
    ...fields.flatMap(({ name, label }) => (Object.hasOwn(given, name) ? [`${label}: ${given[name]}`] : [])),
    ...(answer?.note ? [`Note: ${await texts.read(answer.note)}`] : []),
  ];
  const approved = `A person approved the checkpoint "${checkpoint.id}" (${checkpoint.title}).`;
  return lines.length
    ? `${approved} Work by their answers:\n${fenceUntrusted('their answers', lines.join('\n'))}`
    : approved;
}

function resultOf({ id, title }: StepView, { task, commit, summary }: AttemptReport): string {
  const checked = commit?.verified ? 'verified' : 'not verified';
  const result = commit
    ? `pull request #${commit.pullRequest}, at ${shortSha(commit.sha)}, ${checked}`
    : 'no pull request';
  return [
    `The earlier step "${id}" (${title}) is done, as task #${task?.number}: ${result}.`,
    ...(summary ? [fenceUntrusted("its engineer's last message", summary)] : []),
  ].join('\n');
}

async function earlierAttempt({ attempts }: StepView, context: Context): Promise<string[]> {
  const earlier = attempts.findLast(({ superseded, taskId }) => superseded && taskId);
  const task = earlier && (await reportOn(earlier, context)).task;
  if (!task) return [];
  const left = task.pullRequest ? `Its work is in ${task.pullRequest.url}` : 'Anything that it pushed is';
  return [`This step is being done again, in place of task #${task.number}. ${left} on the branch ${task.branch}.`];
}

/** What a step's engineers and verifiers read. What matters most comes first, since the rest may not fit. */
export async function detailOf(plan: PlanView, step: StepView, context: Context): Promise<string> {
  const { texts } = context;
  const ancestors = ancestorsOf(plan, step);
  const makersOf = (need: string): StepView[] =>
    ancestors.filter(({ produces }) => produces.some((made) => made.toLowerCase() === need.toLowerCase()));
  const needs = step.needs.map((need) => `It needs "${need}", from the step "${makersOf(need)[0]?.id}".`);

  const checkpoints = ancestors.filter(({ kind }) => kind === 'checkpoint');
  const direct = ancestors.filter(({ id }) => step.depends_on.includes(id));
  const behindCheckpoints = ancestors.filter(({ id }) =>
    direct.some(({ kind, depends_on }) => kind === 'checkpoint' && depends_on.includes(id)),
  );
  const nearest = [...new Set([...step.needs.flatMap(makersOf), ...direct, ...behindCheckpoints])];
  const results = nearest
    .filter(({ kind }) => kind === 'work')
    .map(async (earlier, index) => {
      const attempt = currentAttempt(earlier);
      if (!attempt) return [];
      const report = await reportOn(attempt, context);
      return [resultOf(earlier, index < MAX_SUMMARIES ? report : { ...report, summary: undefined })];
    });

  const notes = plan.notes.filter(({ stepId }) => !stepId || stepId === step.id);
  const passages = [
    (await readStep(step, texts)).goal,
    `This is step "${step.id}" of plan ${plan.number}, "${plan.title}". Other tasks do the other steps.`,
    ...(plan.goal ? [`What the whole plan is for: ${await texts.read(plan.goal)}`] : []),
    ...(needs.length ? [needs.join('\n')] : []),
    ...(step.produces.length ? [`Later steps count on it for: ${step.produces.join(', ')}.`] : []),
    ...(await earlierAttempt(step, context)),
    ...(await Promise.all(checkpoints.map((checkpoint) => answersAt(checkpoint, texts)))),
    ...(await openNotes({ notes }, texts)),
    ...(await Promise.all(results)).flat(),
  ];
  return passagesWithin(passages, plan.number);
}
