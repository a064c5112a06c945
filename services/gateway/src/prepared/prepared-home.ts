import { configOfJob, FindHomeRecipe, FindTask, KeepHome, Refusal } from '#contracts';
import type { HomeRecipe, Job, ProjectConfig, TaskView, Turn } from '#contracts';
import { handler, NewHomes, SetupSteps, type Context } from '#eventing';
import { messageOf, Settings } from '#platform';
import type { Brief, Hello, HomeReport, Start } from '#worker-protocol';
import type { Footing } from '../bases/footing.js';
import { setupSteps, stepsInPreparedHome } from '../briefs/setup-steps.js';
import { Mirrors } from '../git/mirrors.js';
import { branchRef } from '../git/repository.js';
import { git } from '../git/run-git.js';
import { RepoViews } from '../repo/repo-views.js';
import { leftOutOfHome, recipeFor, setsUpBase, type Base, type Candidate } from './rules.js';

/** After Clone, Check out and Setup. */
const PLACE_OF_STEP = 3;
const KEPT = 'Kept. The next engineers on this commit start from a copy.';
const NOT_THE_BASE = 'The repo has submodules, or the job is not on the default branch.';

const opensJob = ({ agent }: Turn): boolean => agent.kind === 'engineer' && !agent.resumed;

async function candidateOf({ agent }: Turn, { send, texts }: Context): Promise<Candidate | undefined> {
  if (agent.kind !== 'engineer') return undefined;
  const task = await send(new FindTask({ id: agent.taskId }));
  const job = task?.jobs.find(({ jobId }) => jobId === agent.jobId);
  const candidate = task && job && { task, job, config: await configOfJob(job, texts) };
  return candidate && setsUpBase(candidate) ? candidate : undefined;
}

/** The commit that the job's instructions come from too. */
const baseOf = (turn: Turn, { get }: Context): Promise<Pick<Base, 'branch' | 'sha'> | undefined> =>
  get(RepoViews)
    .of(turn)
    .catch((error: unknown) => {
      if (error instanceof Refusal) return undefined;
      throw error;
    });

async function recipeOf(turn: Turn, candidate: Candidate, context: Context): Promise<HomeRecipe | undefined> {
  const base = await baseOf(turn, context);
  if (!base) return undefined;
  const { dir, refs } = await context.get(Mirrors).open(candidate.task.repo);
  const hasSubmodules = (await git(dir, ['ls-tree', '--name-only', base.sha, '.gitmodules'])) !== '';
  return recipeFor(candidate, { ...base, hasSubmodules, taskHasBranch: refs.has(branchRef(candidate.task.branch)) });
}

export const findHomeRecipe = handler(FindHomeRecipe, async ({ data: { turn } }, context) => {
  const candidate = await candidateOf(turn, context);
  return candidate && recipeOf(turn, candidate, context);
});

/** The set-up of a job's first turn, which is shorter in a copy of a prepared home. */
export async function stepsForHome(
  turnId: string,
  { task, job, config, footing }: { task: TaskView; job: Job; config: ProjectConfig; footing?: Footing },
  { get }: Context,
): Promise<Brief['setup']> {
  const home = await get(NewHomes).of(turnId);
  return home.state === 'copied' ? stepsInPreparedHome(task, home.recipe) : setupSteps(task, job, config, footing);
}

/** Asks for the home of a job that sets up the default branch from nothing. Any other's can then never be kept. */
export async function withHomeWanted(start: Start, turn: Turn, worker: Hello, context: Context): Promise<Start> {
  const { get } = context;
  if (!opensJob(turn) || (await get(NewHomes).of(turn.id)).state !== 'untouched') return start;
  const candidate = worker.offersHomes ? await candidateOf(turn, context) : undefined;
  const commit = candidate && (await baseOf(turn, context))?.sha;
  if (!candidate || !commit) {
    await get(NewHomes).use(turn.id);
    return start;
  }
  const wantsHome = { commit, branch: candidate.task.branch, afterSeconds: get(Settings).prepareSeconds };
  return { ...start, brief: { ...start.brief, wantsHome } };
}

/** An agent can do nothing before its model has answered, so this holds whatever its worker reports. */
export async function noteAgentAtWork(turn: Turn, { get }: Context): Promise<void> {
  if (opensJob(turn)) await get(NewHomes).use(turn.id);
}

/** Gives the reason if it is not kept. */
async function keep(turn: Turn, context: Context): Promise<string | undefined> {
  const candidate = await candidateOf(turn, context);
  const recipe = candidate && (await recipeOf(turn, candidate, context));
  if (!candidate || !recipe) return NOT_THE_BASE;
  return (await context.send(new KeepHome({ turn, recipe, leftOut: leftOutOfHome(candidate.task.repo) }))).obstacle;
}

/** The worker goes on once this has ended, so by then no copy that is still under way can be kept. */
export async function takeHome(turn: Turn, { offer }: HomeReport, context: Context): Promise<void> {
  const [homes, steps] = [context.get(NewHomes), context.get(SetupSteps)];
  if (!opensJob(turn)) return;
  if (!offer) return void (await homes.use(turn.id));
  const startedAt = new Date().toISOString();
  const step = { source: 'worker', name: 'Prepared home', command: '', startedAt } as const;
  let log = 'The copy was interrupted, and may not have been kept.';
  if ((await homes.of(turn.id)).state === 'untouched') {
    await steps.put(turn, PLACE_OF_STEP, { ...step, state: 'running', log: '' });
    const obstacle = offer.obstacle ?? (await keep(turn, context).catch(messageOf));
    await homes.use(turn.id);
    log = obstacle === undefined ? KEPT : `Not kept. ${obstacle}`;
  } else if ((await steps.find(turn, 'worker', PLACE_OF_STEP))?.state !== 'running') return;
  await steps.put(turn, PLACE_OF_STEP, { ...step, state: 'passed', endedAt: new Date().toISOString(), log });
}
