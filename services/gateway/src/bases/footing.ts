import { z } from 'zod';
import { CheckRepoAccess, FindTask, idFrom, ReadPullRequest, Sha, StepBase } from '#contracts';
import type { Job, PullRequest, TaskView } from '#contracts';
import type { Context } from '#eventing';
import { Mirrors, type Mirror } from '../git/mirrors.js';
import { branchRef, commitOf, isAncestor } from '../git/repository.js';

const Base = StepBase.extend({
  /** What has become of its pull request and branch since the step ended. */
  fate: z.enum(['unchanged', 'moved', 'rewritten', 'merged', 'closed']),
  /** The commit to build on: `sha`, unless a squash or a rewrite has replaced that. */
  start: Sha,
  /** A head that holds any of these holds the step's work. */
  standIns: z.array(Sha),
  /** The branch on which that work now waits, or has arrived. */
  home: z.string(),
});
export type Base = z.infer<typeof Base>;

/** What a step's task builds on, as GitHub has it now, and the branch that its pull request goes `into`. */
const Footing = z.object({ into: z.string(), defaultBranch: z.string(), bases: z.array(Base) });
export type Footing = z.infer<typeof Footing>;

export type Stacked = Pick<TaskView, 'repo' | 'step'>;

interface Trail {
  base: StepBase;
  own: PullRequest;
  /** Once its own has ended: the pull request of the task whose branch it was bound for, and so on down the stack. */
  below: PullRequest[];
}

export const isStacked = (task: Pick<TaskView, 'step'> | undefined): boolean => Boolean(task?.step?.bases.length);

async function trailOf(base: StepBase, repo: string, { send }: Context): Promise<Trail> {
  const own = await send(new ReadPullRequest({ repo, number: base.pullRequest }));
  const below: PullRequest[] = [];
  for (let last = own; last.state !== 'open'; below.push(last)) {
    const number = (await send(new FindTask({ repo, branch: last.base })))?.pullRequest?.number;
    if (!number || [own, ...below].some((seen) => seen.number === number)) break;
    last = await send(new ReadPullRequest({ repo, number }));
  }
  return { base, own, below };
}

type Reader = Mirror & { headOf(pull: PullRequest): Promise<string> };
type Standing = Pick<Base, 'fate' | 'start' | 'standIns'>;

async function afterMerges({ base, own, below }: Trail, { dir, headOf }: Reader): Promise<Standing> {
  // A step may have taken the commits that came later, which a squash leaves on no branch.
  const standIns = [...new Set([base.sha, own.sha])];
  let start = base.sha;
  for (const pull of [own, ...below]) {
    // What was merged into a branch after that branch's own merge went no further.
    if (!pull.mergeSha || (pull !== own && !(await isAncestor(dir, start, await headOf(pull))))) break;
    if (!(await commitOf(dir, pull.mergeSha))) continue;
    standIns.push(pull.mergeSha);
    if (!(await isAncestor(dir, start, pull.mergeSha))) start = pull.mergeSha;
  }
  return { fate: 'merged', start, standIns };
}

async function standingOf(trail: Trail, reader: Reader): Promise<Standing> {
  const { base, own } = trail;
  if (own.state === 'merged') {
    // The commits of a squashed branch that is gone are only under its pull request.
    if (!(await commitOf(reader.dir, own.sha))) await reader.headOf(own);
    // So is a squash into a branch that has since gone.
    for (const pull of trail.below) if (pull.state !== 'open') await reader.headOf(pull);
    return afterMerges(trail, reader);
  }
  const tip = await reader.headOf(own);
  if (!(await isAncestor(reader.dir, base.sha, tip))) {
    return { fate: 'rewritten', start: tip, standIns: [base.sha, tip] };
  }
  const fate = own.state === 'closed' ? 'closed' : tip === base.sha ? 'unchanged' : 'moved';
  return { fate, start: base.sha, standIns: [base.sha] };
}

/** Nothing for a task that builds on no other. */
export async function readFooting(
  task: Stacked | undefined,
  defaultBranch: string,
  context: Context,
): Promise<Footing | undefined> {
  if (!task?.step?.bases.length) return undefined;
  const { repo } = task;
  const trails: Trail[] = [];
  for (const base of task.step.bases) trails.push(await trailOf(base, repo, context));

  // After the pull requests, so that it has every merge that they name.
  const mirrors = context.get(Mirrors);
  const mirror = await mirrors.refresh(repo);
  const fetched = new Map<number, string>();
  async function headOf({ number, state, head }: PullRequest): Promise<string> {
    const tip = state === 'open' ? mirror.refs.get(branchRef(head)) : undefined;
    const sha = tip ?? fetched.get(number) ?? (await mirrors.fetchPullRequest(repo, number));
    fetched.set(number, sha);
    return sha;
  }

  const bases: Base[] = [];
  for (const trail of trails) {
    const last = trail.below.at(-1) ?? trail.own;
    const branch = last.state === 'open' ? last.head : last.base;
    const home = mirror.refs.has(branchRef(branch)) ? branch : defaultBranch;
    bases.push({ ...trail.base, ...(await standingOf(trail, { ...mirror, headOf })), home });
  }
  return { into: bases.find(({ home }) => home !== defaultBranch)?.home ?? defaultBranch, defaultBranch, bases };
}

/** Read once for each job, so that its set-up steps and all its turns agree. */
export async function footingOf(task: TaskView, job: Job, context: Context): Promise<Footing | undefined> {
  if (!isStacked(task)) return undefined;
  const { send, texts } = context;
  const id = idFrom('footing', job.jobId);
  const ref = `${task.projectId}.${id}`;
  if ((await texts.find(ref)) === undefined) {
    const { defaultBranch } = await send(new CheckRepoAccess({ repo: task.repo, personId: job.requester }));
    await texts.put(task.projectId, id, JSON.stringify(await readFooting(task, defaultBranch, context)));
  }
  return Footing.parse(JSON.parse(await texts.read(ref)));
}

/** The bases whose work this commit does not hold. */
export async function lackedBy(dir: string, head: string, { bases }: Footing): Promise<Base[]> {
  const lacked: Base[] = [];
  for (const base of bases) {
    const held = await Promise.all(base.standIns.map((sha) => isAncestor(dir, sha, head)));
    if (!held.includes(true)) lacked.push(base);
  }
  return lacked;
}

/** The commits that are not the step's own, with all that they reach. */
export async function commitsBelow({ into, defaultBranch, bases }: Footing, { dir, refs }: Mirror): Promise<string[]> {
  const commits = [into, defaultBranch].map((branch) => refs.get(branchRef(branch)));
  for (const sha of bases.flatMap(({ standIns }) => standIns)) commits.push(await commitOf(dir, sha));
  return [...new Set(commits.flatMap((sha) => sha ?? []))];
}
