import { idFrom, type HomeRecipe, type Job, type ProjectConfig, type TaskView } from '#contracts';
import { cloneFolder } from '../briefs/setup-steps.js';

export interface Candidate {
  task: Pick<TaskView, 'repo' | 'branch' | 'startsFrom' | 'step'>;
  job: Pick<Job, 'kind' | 'stack'>;
  config: Pick<ProjectConfig, 'commands' | 'secrets'>;
}

/** The default branch, as the job's turn sees it. */
export interface Base {
  branch: string;
  sha: string;
  hasSubmodules: boolean;
  /** The task's branch is on GitHub, so the job starts there. */
  taskHasBranch: boolean;
}

/** Whether the job sets up the default branch, with nothing that is its own: no secret, stack or other work. */
export const setsUpBase = ({ task, job, config }: Candidate): boolean =>
  job.kind === 'engineer' &&
  Boolean(config.commands.setup) &&
  !config.secrets.length &&
  !job.stack &&
  !task.startsFrom &&
  !task.step?.bases.length;

export function recipeFor(candidate: Candidate, base: Base): HomeRecipe | undefined {
  const { branch, sha, hasSubmodules, taskHasBranch } = base;
  // Which submodules are filled in depends on who asked.
  if (!setsUpBase(candidate) || hasSubmodules || taskHasBranch) return undefined;
  return { branch, sha, digest: idFrom(candidate.task.repo, branch, sha, candidate.config.commands.setup ?? '') };
}

/** A clone's history has every branch, so also what agents and pull requests have pushed. */
const HISTORY = ['objects', 'refs', 'packed-refs', 'logs', 'HEAD', 'FETCH_HEAD', 'ORIG_HEAD'];

/** Sessions and the browser's profile, had a computer any this early, and the clone's history. */
export const leftOutOfHome = (repo: string): string[] => [
  '.adjutant',
  '.config/chromium',
  ...HISTORY.map((name) => `${cloneFolder(repo)}/.git/${name}`),
];
