import { FindPlan, isJob, ListArtifacts, type Artifact, type PlanView, type TaskView, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { taskOfTurn } from '../plans/reach.js';
import { inSlack } from '../tools/github-side.js';
import { artifactLine, isReplaced, remarkLine } from './wording.js';

const MAX_LISTED = 40;
/** In characters, for comments and again for notes. */
const ROOM = 12_000;

/** The latest that fit, oldest first. */
async function latestOf(remarks: (() => Promise<string | undefined>)[], more: string): Promise<string[]> {
  const lines: string[] = [];
  let room = ROOM;
  for (const read of remarks.toReversed()) {
    const line = await read();
    if (line === undefined) continue;
    if ((room -= line.length) < 0 && lines.length) return [more, ...lines];
    lines.unshift(line);
  }
  return lines;
}

function listOf(artifacts: Artifact[], plan: PlanView): string[] {
  const left = artifacts.length - MAX_LISTED;
  return [
    ...(left > 0 ? [`${left} earlier ones are left out here.`] : []),
    ...artifacts.slice(-MAX_LISTED).map((one) => `- ${artifactLine(one, plan)}`),
  ];
}

/** The task's own words hold the notes from before it began, and those that reached an engineer at work. */
async function laterNotes({ step, details }: TaskView, { notes }: PlanView, context: Context): Promise<string[]> {
  const open = notes.filter(({ stepId, resolvedBy }) => !resolvedBy && (!stepId || stepId === step?.stepId));
  if (!open.length) return [];
  const known = await Promise.all(details.map((detail) => context.texts.read(detail)));
  const isKnown = (words: string): boolean =>
    known.some((detail) => detail.includes(`>\n${words}\n</`) || detail.endsWith(`: ${words}`));
  const unknown = open.map((note) => async (): Promise<string | undefined> => {
    if (isKnown(await context.texts.read(note.text))) return undefined;
    return `- ${note.wasOn ? `On the removed step "${note.wasOn.id}", ` : ''}${await remarkLine(note, context)}`;
  });
  return latestOf(unknown, 'read_plan has earlier ones.');
}

/** A plan lists each step after its prerequisites. */
function withThoseBefore(stepId: string, { steps }: PlanView): string[] {
  const ids = new Set([stepId]);
  for (const { id, depends_on } of steps.toReversed()) if (ids.has(id)) for (const one of depends_on) ids.add(one);
  return [...ids];
}

const section = (heading: string, lines: string[]): string[] => (lines.length ? [heading, ...lines] : []);

/** Made for each turn, so a job that waited for a card learns what was said meanwhile. */
export async function aboutArtifacts(turn: Turn, context: Context): Promise<string | undefined> {
  const task = isJob(turn.agent) && inSlack(turn) ? await taskOfTurn(turn, context) : undefined;
  const plan = task?.step && (await context.send(new FindPlan({ id: task.step.planId })));
  if (!task?.step || !plan) return undefined;
  const { stepId } = task.step;
  const stepIds = withThoseBefore(stepId, plan);
  const all = await context.send(new ListArtifacts({ planId: plan.id, stepIds }));
  // What people said of an earlier attempt is often why the step is done again.
  const artifacts = all.filter((one) => one.stepId === stepId || one.comments.length > 0 || !isReplaced(one, plan));
  const comments = artifacts.flatMap(({ artifactId, name, comments }) =>
    comments.map(
      (comment) => async (): Promise<string> => `- On ${name} (${artifactId}), ${await remarkLine(comment, context)}`,
    ),
  );
  return [
    'Use publish_artifact for what people or later steps should see and the repo should not hold, such as a design ' +
      "note, a screenshot or a test's log. read_artifact reads one by its id." +
      (turn.agent.kind === 'verifier' ? " An engineer's artifact is a claim, not evidence." : ''),
    ...section('The artifacts of this step and of those before it:', listOf(artifacts, plan)),
    ...section(
      "Members' comments on them. Take into account those that bear on your step:",
      await latestOf(comments, 'read_artifact has earlier ones.'),
    ),
    ...section(
      "Members' notes on your step or the whole plan, added since the step began:",
      await laterNotes(task, plan, context),
    ),
  ].join('\n');
}
