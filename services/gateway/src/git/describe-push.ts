import { Refusal, type Push, type RefUpdate } from '#contracts';
import { commitsBelow, lackedBy, type Footing } from '../bases/footing.js';
import { ownChanges } from '../bases/own-changes.js';
import { changesOf, listCommits, type Commit, type FileChange } from './changes.js';
import type { Mirror } from './mirrors.js';
import { namesDependencies, sensitiveIn, submodulesIn } from './notable-paths.js';
import { branchOf, branchRef, commitOf, isAncestor, linesOf, mergeBases, range, shortName } from './repository.js';
import { baseOf, visible, type Access } from './rules.js';
import { git } from './run-git.js';

type Update = Omit<RefUpdate, 'rewritesHistory'>;

interface Gain {
  update: RefUpdate;
  commits: (Commit & { subject: string })[];
  tip?: string;
  /** The new tip, set against where the ref stood. */
  nets: Commit[];
  /** What the ref newly takes in of the default branch, set against the new tip and what the ref had of it before. */
  merged: Commit[];
  /** For a plan's step that builds on others: the files that are not simply theirs. */
  own?: Map<string, string>;
}

export interface Description {
  push: Push;
  /** The paths changed by commits that GitHub does not have yet. */
  pathsNewToGitHub: string[];
}

/** Works out a card from the objects alone. `instructionPaths` are sensitive, besides those that always are. */
export async function describePush(
  quarantine: string,
  updates: Update[],
  mirror: Mirror,
  { repo, task, defaultBranch }: Access,
  instructionPaths: string[],
  footing?: Footing,
): Promise<Description> {
  // The branch of someone else's pull request is often deleted when it merges, and the task's lives on.
  const trunk =
    mirror.refs.get(branchRef(footing?.into ?? baseOf({ task, defaultBranch }))) ??
    mirror.refs.get(branchRef(defaultBranch));
  const below = footing && (await commitsBelow(footing, mirror));
  const gains = await Promise.all(updates.map((update) => gainOf(quarantine, update, trunk, below)));
  const commits = [...new Map(gains.flatMap((gain) => gain.commits).map((commit) => [commit.sha, commit])).values()];
  const nets = gains.flatMap((gain) => gain.nets);
  const merged = gains.flatMap((gain) => gain.merged);
  const input = range(tipsOf(updates), mirror.refs.values());
  const [byCommit, byRef, notTaken, unknown] = await Promise.all([
    changesOf(quarantine, commits),
    changesOf(quarantine, nets),
    changesOf(quarantine, merged),
    git(quarantine, ['rev-list', '--stdin'], { input }).then((listing) => new Set(linesOf(listing))),
  ]);

  // A merge that keeps the branch's own copy changes no file here, yet its pull request would undo the default branch's.
  const undone = notTaken.flat().map(({ path, added, removed }) => ({ path, added: removed, removed: added }));
  const net = byRef.flat().filter(({ path }) => gains.some(({ own }) => own?.has(path) ?? true));
  const files = sumByPath(byCommit.flat(), [...net, ...undone]);
  const trees = [trunk, ...gains.map(({ tip }) => tip)].flatMap((sha) => sha ?? []);
  const isSensitive = await sensitiveIn(quarantine, trees, instructionPaths);
  const submodules = await submodulesIn(quarantine, trees);
  const dependencies = files.filter(({ path }) => namesDependencies(path) || submodules.has(path));
  const sensitive = files.filter(({ path }) => isSensitive(path));
  const [tip] = tipsOf(updates);
  const lacked = footing && tip ? await lackedBy(quarantine, tip, footing) : footing?.bases;
  const held = footing?.bases.filter((base) => !lacked?.includes(base));
  return {
    push: {
      kind: 'push',
      repo,
      refs: gains.map(({ update }) => update),
      commits: commits.slice(0, 30).map(({ sha, subject }) => ({ sha, subject: visible(subject, 200) })),
      commitCount: commits.length,
      files: [...sensitive, ...files.filter(({ path }) => !isSensitive(path))]
        .slice(0, 40)
        .map((file) => ({ ...file, path: visible(file.path, 300) })),
      fileCount: files.length,
      added: files.reduce((sum, { added }) => sum + added, 0),
      removed: files.reduce((sum, { removed }) => sum + removed, 0),
      sensitivePaths: sensitive.slice(0, 20).map(({ path }) => visible(path, 300)),
      ...(dependencies.length > 0 && {
        dependencyPaths: dependencies.slice(0, 10).map(({ path }) => visible(path, 300)),
      }),
      ...(held && { buildsOn: held.map(({ pullRequest }) => pullRequest) }),
      ...(updates.some(({ ref }) => ref === branchRef(defaultBranch)) && { defaultBranch }),
    },
    pathsNewToGitHub: commits
      .flatMap(({ sha }, index) => (unknown.has(sha) ? (byCommit[index] ?? []) : []))
      .map(({ path }) => path),
  };
}

export const tipsOf = (updates: Update[]): string[] => updates.flatMap(({ to }) => to ?? []);

/**
 * What a ref gains, even commits that another branch has. The base branch's own commits are no news on a new ref
 * or on a task's branch, which is bound for it. Nor are those `below` a plan's step.
 */
async function gainOf(dir: string, update: Update, trunk: string | undefined, below?: string[]): Promise<Gain> {
  const { ref, from, to, taskId } = update;
  if (!to) return { update: { ...update, rewritesHistory: false }, commits: [], nets: [], merged: [] };
  const isBranch = branchOf(ref) !== undefined;
  const tip = await commitOf(dir, to);
  if (!tip || (isBranch && tip !== to)) throw new Refusal('not-a-commit', `${shortName(ref)} must point to a commit.`);

  const before = from && (await commitOf(dir, from));
  const base = !before || taskId ? trunk : undefined;
  const stacked = below && (await ownChanges(dir, tip, below));
  const forks = stacked?.forks ?? (base ? await mergeBases(dir, tip, base) : []);
  const rewritesHistory = from !== undefined && !(isBranch && (await isAncestor(dir, from, tip)));
  const stood = before ? [before] : [];
  const comparisons = forks.length ? forks.map((fork) => [...stood, fork]) : [stood];
  return {
    update: { ...update, rewritesHistory },
    commits: await listCommits(
      dir,
      tip,
      [before, base, ...(below ?? [])].flatMap((sha) => sha ?? []),
    ),
    tip,
    nets: comparisons.filter(({ length }) => length).map((parents) => ({ sha: tip, parents })),
    merged: before ? await mergedSince(dir, before, tip, forks) : [],
    own: forks.length ? stacked?.paths : undefined,
  };
}

async function mergedSince(dir: string, before: string, tip: string, forks: string[]): Promise<Commit[]> {
  const merged: Commit[] = [];
  for (const sha of forks) {
    const had = await mergeBases(dir, before, sha);
    merged.push(...(had.length ? had.map((old) => ({ sha, parents: [tip, old] })) : [{ sha, parents: [tip] }]));
  }
  return merged;
}

/** A rewrite or a one-sided merge can change a file that no new commit touches, and only the net change shows it. */
function sumByPath(byCommit: FileChange[], net: FileChange[]): FileChange[] {
  const files = new Map<string, FileChange>();
  for (const { path, added, removed } of byCommit) {
    const sum = files.get(path) ?? { added: 0, removed: 0 };
    files.set(path, { path, added: sum.added + added, removed: sum.removed + removed });
  }
  for (const change of net) if (!files.has(change.path)) files.set(change.path, change);
  return [...files.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
}
