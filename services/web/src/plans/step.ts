import { z } from 'zod';
import { currentAttempt, ReportOnStep, reportPageId, shortSha, STAGE_LABELS, STEP_LABELS } from '#contracts';
import type { Artifact, AttemptReport, PlanView, StepView, TaskView, WholeStep } from '#contracts';
import { clip } from '#platform';
import { renderAlone } from '../context/markdown.js';
import { listed } from './artifact.js';
import type { ShownAttempt, ShownStep, Words } from './messages.js';
import type { Reader } from './reader.js';

const SUMMARY_CHARS = 20_000;
const MOST_NAMED = 3;
const RESULTS = { pass: 'Passed', issues: 'Found issues', blocked: 'Could not check' };

const Answers = z.record(z.string(), z.string());

type Named = { id: string; title: string };

const titleIn = (steps: Named[], id: string): string => steps.find((step) => step.id === id)?.title ?? id;

export const wordsOf = (step: WholeStep, steps: Named[]): Words => ({
  checkpoint: step.kind === 'checkpoint',
  goal: renderAlone(step.goal),
  acceptance: step.acceptance,
  fields: step.fields.map(
    ({ label, required, choices }) =>
      `${label}${required ? ' (required)' : ''}${choices ? `: ${choices.join(' / ')}` : ''}`,
  ),
  after: step.depends_on.map((id) => ({ id, title: titleIn(steps, id) })),
  needs: step.needs,
  produces: step.produces,
});

function whySkipped({ id }: StepView, { steps }: PlanView): string {
  const earlier = new Set([id]);
  for (const step of steps.toReversed()) if (earlier.has(step.id)) step.depends_on.forEach((one) => earlier.add(one));
  const failed = steps.filter((step) => earlier.has(step.id) && step.status === 'failed');
  const names = failed.slice(0, MOST_NAMED).map(({ title }) => `“${title}”`);
  return `It is skipped because ${names.join(', ')}${failed.length > MOST_NAMED ? ' and others' : ''} failed.`;
}

async function whyOf(step: StepView, plan: PlanView, { nameOf }: Reader): Promise<string | undefined> {
  if (step.status === 'skipped') return whySkipped(step, plan);
  if (step.status === 'waiting') return `${await nameOf(plan.requester)} does this checkpoint in Slack.`;
  return step.status === 'start-failed' ? `${await nameOf(plan.requester)} can try again from Slack.` : undefined;
}

function verdictOf(task: TaskView): ShownAttempt['verdict'] {
  if (!task.verdict) return undefined;
  const { result, sha, summary, jobId } = task.verdict;
  const about = `${RESULTS[result]} at ${shortSha(sha)}${task.verdictIsStale ? ', which is no longer the head' : ''}`;
  return { about, summary, reportId: reportPageId(task, jobId) };
}

async function answerOf(
  { answer, status }: AttemptReport,
  { fields }: WholeStep,
  { read, nameOf }: Reader,
): Promise<ShownAttempt['answer']> {
  if (!answer) return undefined;
  const given = answer.answers ? Answers.parse(JSON.parse(await read(answer.answers))) : {};
  return {
    about: `${await nameOf(answer.by)} ${status === 'done' ? 'approved' : 'rejected'} it.`,
    fields: Object.entries(given).map(([name, value]) => [
      fields.find((one) => one.name === name)?.label ?? name,
      value,
    ]),
    note: answer.note && (await read(answer.note)),
  };
}

export async function stepOf(
  id: string,
  plan: PlanView,
  artifacts: Artifact[],
  reader: Reader,
): Promise<ShownStep | undefined> {
  const steps = [...plan.steps, ...plan.removed];
  const step = steps.find((one) => one.id === id);
  if (!step) return undefined;
  const now = await reader.whole(step);
  const reports = step.attempts.length
    ? await reader.context.send(new ReportOnStep({ planId: plan.id, stepId: id }))
    : [];

  const attemptOf = async (report: AttemptReport): Promise<ShownAttempt> => {
    const { task, commit, summary, status, superseded = false } = report;
    const then = await reader.whole({ ...step, ...report.step });
    return {
      number: report.attempt,
      label: superseded && status !== 'done' && status !== 'failed' ? 'Unfinished' : STEP_LABELS[status],
      superseded,
      goal: then.goal === now.goal ? undefined : renderAlone(then.goal),
      task: task && {
        id: task.id,
        number: task.number,
        stage: task.held ? 'On hold' : STAGE_LABELS[task.stage],
        question: task.question,
      },
      pullRequest: task?.pullRequest,
      commit: commit && `${shortSha(commit.sha)} on ${commit.branch}, ${commit.verified ? '' : 'not '}verified`,
      stackedOn: (report.bases ?? []).map((base) => `${titleIn(steps, base.stepId)}, at ${shortSha(base.sha)}`),
      reason: status === 'start-failed' ? report.reason : undefined,
      summary: summary ? renderAlone(clip(summary, SUMMARY_CHARS)) : undefined,
      verdict: task && verdictOf(task),
      answer: await answerOf(report, then, reader),
      artifacts: artifacts.filter(({ taskId }) => taskId === report.taskId).map(listed),
    };
  };
  return {
    kind: 'step',
    id,
    ...wordsOf(now, steps),
    isRemoved: !plan.steps.includes(step),
    why: await whyOf(step, plan, reader),
    before: plan.steps.filter(({ depends_on }) => depends_on.includes(id)).map(({ id, title }) => ({ id, title })),
    attempts: await Promise.all(reports.toReversed().map(attemptOf)),
    taskId: currentAttempt(step)?.taskId,
  };
}
