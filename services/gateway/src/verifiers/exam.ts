import { z } from 'zod';
import { configOfJob, ExamChange, examChangeLine, fenceUntrusted, FindTask, idFrom } from '#contracts';
import {
  ReadPullRequest,
  Refusal,
  Sha,
  shortSha,
  type Job,
  type ProjectConfig,
  type TaskView,
  type Turn,
} from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { commitsBelow, footingOf } from '../bases/footing.js';
import { ownChanges, type OwnChanges } from '../bases/own-changes.js';
import { howToDiff, ownFileLines } from '../bases/wording.js';
import { Mirrors } from '../git/mirrors.js';
import { commitOf } from '../git/repository.js';
import { RepoViews } from '../repo/repo-views.js';
import { agentOf } from '../tools/tool.js';
import { conditionsOf } from './conditions.js';
import { examChanges } from './exam-changes.js';

const MAX_CHANGES = 100;
const MAX_BODY = 20_000;

const Exam = z.object({
  base: Sha,
  /** For a plan's step that builds on others: the latest of their commits that it holds. */
  forks: z.array(Sha).optional(),
  /** Where there are several: the files that are the step's own, each with the one to compare it with. */
  ownFiles: z.array(z.string()).optional(),
  conditions: z.array(z.string()),
  changes: z.array(ExamChange),
  changeCount: z.number(),
  pullRequest: z.string(),
});
export type Exam = z.infer<typeof Exam>;

interface Sitting {
  task: TaskView;
  job: Job;
  sha: string;
  config: ProjectConfig;
}

async function ownChangesOf({ task, job, sha }: Sitting, context: Context): Promise<OwnChanges | undefined> {
  const footing = await footingOf(task, job, context);
  if (!footing) return undefined;
  const mirror = await context.get(Mirrors).open(task.repo);
  const own = await ownChanges(mirror.dir, sha, await commitsBelow(footing, mirror));
  return own.forks.length ? own : undefined;
}

async function setExam(turn: Turn, sitting: Sitting, context: Context): Promise<Exam> {
  const { get, send } = context;
  const { task, sha, config } = sitting;
  const { tree } = await get(RepoViews).of(turn);
  if (!task.pullRequest || !(await commitOf(tree.dir, sha))) {
    throw new Refusal('commit-gone', `Commit ${shortSha(sha)} is no longer on GitHub. Verify the new head.`);
  }
  const own = await ownChangesOf(sitting, context);
  const [{ title, body }, changes] = await Promise.all([
    send(new ReadPullRequest({ repo: task.repo, number: task.pullRequest.number })),
    examChanges(tree, sha, config, own),
  ]);
  return {
    base: tree.sha,
    forks: own?.forks,
    ownFiles: own && ownFileLines(own),
    conditions: conditionsOf(task),
    changes: changes.slice(0, MAX_CHANGES),
    changeCount: changes.length,
    pullRequest: clip(`${title}\n\n${body}`.trim(), MAX_BODY),
  };
}

/** Worked out once for each verifier, so that its verdict is held to what it was told. */
export async function examOf(turn: Turn, context: Context): Promise<Sitting & { exam: Exam }> {
  const { send, texts } = context;
  const { projectId, taskId, jobId } = agentOf(turn, 'verifier');
  const task = await send(new FindTask({ id: taskId }));
  const job = task?.jobs.find((one) => one.jobId === jobId);
  if (!task || !job?.sha) throw new Refusal('gone', 'The job of this turn no longer exists.');
  const sitting = { task, job, sha: job.sha, config: await configOfJob(job, texts) };
  const id = idFrom('exam', jobId);
  const stored =
    (await texts.find(`${projectId}.${id}`)) ??
    (await texts.read(await texts.put(projectId, id, JSON.stringify(await setExam(turn, sitting, context)))));
  return { ...sitting, exam: Exam.parse(JSON.parse(stored)) };
}

function aboutChanges({ base, forks = [base], changes, changeCount }: Exam): string {
  if (!changeCount)
    return "Adjutant found no change to tests, their set-up or agents' instructions, going by file names.";
  const more = changeCount > changes.length ? [`and ${changeCount - changes.length} more`] : [];
  const earlier = forks.map((sha) => `\`git show ${shortSha(sha)}:PATH\``).join(' or ');
  return [
    'The pull request changes files that decide how it is judged. Read the diff of each. Where it weakens, skips or ' +
      `deletes a check that the task did not ask to change, run the base branch's (${earlier}) ` +
      'and report issues.',
    fenceUntrusted('paths in the pull request', [...changes.map(examChangeLine), ...more].join('\n')),
  ].join('\n');
}

/** Ends a verifier's first message. The pull request's words go here, and never among its instructions. */
export async function withExam(turn: Turn, prompt: string, context: Context): Promise<string> {
  if (turn.agent.kind !== 'verifier' || turn.agent.resumed) return prompt;
  const { exam } = await examOf(turn, context);
  return [
    prompt,
    `What its author says of it, which is a claim to check:\n${fenceUntrusted("the pull request's title and body", exam.pullRequest)}`,
    ...(exam.forks ? [howToDiff(exam.forks, exam.ownFiles)] : []),
    aboutChanges(exam),
    ['Answer each of these conditions by its number:', ...exam.conditions.map((text, at) => `${at + 1}. ${text}`)].join(
      '\n',
    ),
  ].join('\n\n');
}
