import { CheckRepoAccess, FindTask, isJob, Refusal, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { accessOf } from './access.js';
import { Mirrors } from './mirrors.js';
import { branchRef } from './repository.js';
import { baseOf, type Access } from './rules.js';
import { tryGit } from './run-git.js';
import { repoOfSubmodule } from './submodule-url.js';
import { borrow } from './unused-mirrors.js';

/** A repo's files decide how far the search goes, so it has to end somewhere. */
const MAX_COMMITS = 200;
const limits = { seconds: 20, mebibytes: 512 };

interface Pinned {
  repo: string;
  sha: string;
}

interface Reader {
  personId: string;
  projectId: string;
}

type Readable = Pick<Access, 'repo' | 'defaultBranch'>;

const isSame = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** Those on GitHub. A commit that the mirror lacks, or a .gitmodules that git cannot read, has none. */
async function submodulesOf({ repo, sha }: Pinned, { get }: Context): Promise<Pinned[]> {
  const { dir } = await get(Mirrors).open(repo);
  const records = async (args: string[]): Promise<string[]> =>
    (await tryGit(dir, args, { limits })).stdout.split('\0').filter(Boolean);
  const config = await records(['config', '-z', '--no-includes', `--blob=${sha}:.gitmodules`, '--list']);
  if (!config.length) return [];
  const values = new Map(config.map((entry) => entry.split('\n', 2) as [string, string]));
  const urls = new Map<string, string | undefined>();
  for (const [key, path] of values) {
    if (/^submodule\..+\.path$/.test(key)) urls.set(path, values.get(key.replace(/path$/, 'url')));
  }
  return (await records(['ls-tree', '-r', '-d', '-z', sha])).flatMap((row) => {
    const [, commit, path = ''] = /^160000 commit (\w+)\t(.*)$/s.exec(row) ?? [];
    const named = repoOfSubmodule(urls.get(path) ?? '', repo);
    return commit && named ? [{ repo: named, sha: commit }] : [];
  });
}

/** Refused unless the person may read it. */
async function openSubmodule(repo: string, { personId, projectId }: Reader, context: Context): Promise<Readable> {
  const access = await context.send(new CheckRepoAccess({ repo, personId, asSubmodule: true }));
  await borrow(projectId, repo, context);
  return { repo, ...access };
}

/** Looks only inside repos that the person may read, since what a repo includes is part of its content. */
async function isIncluded(wanted: string, roots: Pinned[], reader: Reader, context: Context): Promise<boolean> {
  const ahead = [...roots];
  for (const [index, parent] of ahead.entries()) {
    if (index >= MAX_COMMITS) break;
    const included = await (async () => {
      if (index >= roots.length) await openSubmodule(parent.repo, reader, context);
      return submodulesOf(parent, context);
    })().catch((error: unknown): Pinned[] => {
      if (!(error instanceof Refusal)) throw error;
      return [];
    });
    if (included.some(({ repo }) => isSame(repo, wanted))) return true;
    ahead.push(...included.filter(({ repo, sha }) => !ahead.some((met) => isSame(met.repo, repo) && met.sha === sha)));
  }
  return false;
}

/**
 * A job may also fetch its repo's submodules, where its member may read them. Only commits that are on GitHub count,
 * so an agent cannot open a repo to itself by editing .gitmodules.
 */
export async function accessToFetch(turn: Turn, named: string, context: Context): Promise<Readable> {
  const { agent, requester: personId } = turn;
  const task = isJob(agent) ? await context.send(new FindTask({ id: agent.taskId })) : undefined;
  if (!isJob(agent) || !task || isSame(task.repo, named)) return accessOf(turn, named, context);

  const { repo, defaultBranch } = await accessOf(turn, task.repo, context);
  const { refs } = await context.get(Mirrors).open(repo);
  const pinned = task.jobs.find(({ jobId }) => jobId === agent.jobId)?.sha;
  const branches = [task.branch, baseOf({ task, defaultBranch }), defaultBranch];
  const bases = (task.step?.bases ?? []).flatMap(({ sha, branch }) => [sha, refs.get(branchRef(branch))]);
  const commits = new Set([pinned, ...branches.map((branch) => refs.get(branchRef(branch))), ...bases]);
  const roots = [...commits].flatMap((sha) => (sha ? [{ repo, sha }] : []));
  const reader = { personId, projectId: task.projectId };
  if (!(await isIncluded(named, roots, reader, context))) {
    throw new Refusal(
      'other-repo',
      `This job may use only its task's repo, ${repo}, and the submodules it has on GitHub.`,
    );
  }
  return openSubmodule(named, reader, context);
}
