import { Refusal, type Push, type RefUpdate } from '#contracts';
import { changesOf, listCommits, type Commit, type FileChange } from './changes.js';
import type { Mirror } from './mirrors.js';
import { namesDependencies, sensitiveIn } from './notable-paths.js';
import { branchOf, branchRef, commitOf, isAncestor, linesOf, mergeBase, range, shortName } from './repository.js';
import { visible, type Access } from './rules.js';
import { git } from './run-git.js';

type Update = Omit<RefUpdate, 'rewritesHistory'>;

interface Gain {
  update: RefUpdate;
  commits: (Commit & { subject: string })[];
  tip?: string;
  /** The new tip, set against where the ref stood. */
  net?: Commit;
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
  { repo, defaultBranch }: Access,
  instructionPaths: string[],
): Promise<Description> {
  const trunk = mirror.refs.get(branchRef(defaultBranch));
  const gains = await Promise.all(updates.map((update) => gainOf(quarantine, update, trunk)));
  const commits = [...new Map(gains.flatMap((gain) => gain.commits).map((commit) => [commit.sha, commit])).values()];
  const nets = gains.flatMap(({ net }) => net ?? []);
  const input = range(tipsOf(updates), mirror.refs.values());
  const [byCommit, byRef, unknown] = await Promise.all([
    changesOf(quarantine, commits),
    changesOf(quarantine, nets),
    git(quarantine, ['rev-list', '--stdin'], { input }).then((listing) => new Set(linesOf(listing))),
  ]);

  const files = sumByPath(byCommit.flat(), byRef.flat());
  const isSensitive = await sensitiveIn(
    quarantine,
    gains.flatMap(({ tip }) => tip ?? []),
    instructionPaths,
  );
  const dependencies = files.filter(({ path }) => namesDependencies(path));
  const sensitive = files.filter(({ path }) => isSensitive(path));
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
      ...(updates.some(({ ref }) => ref === branchRef(defaultBranch)) && { defaultBranch }),
    },
    pathsNewToGitHub: commits
      .flatMap(({ sha }, index) => (unknown.has(sha) ? (byCommit[index] ?? []) : []))
      .map(({ path }) => path),
  };
}

export const tipsOf = (updates: Update[]): string[] => updates.flatMap(({ to }) => to ?? []);

/**
 * What a ref gains, even commits that another branch has. The default branch's own commits are no news on a new ref
 * or on a task's branch, which is bound for it.
 */
async function gainOf(dir: string, update: Update, trunk: string | undefined): Promise<Gain> {
  const { ref, from, to, taskId } = update;
  if (!to) return { update: { ...update, rewritesHistory: false }, commits: [] };
  const isBranch = branchOf(ref) !== undefined;
  const tip = await commitOf(dir, to);
  if (!tip || (isBranch && tip !== to)) throw new Refusal('not-a-commit', `${shortName(ref)} must point to a commit.`);

  const before = from && (await commitOf(dir, from));
  const base = !before || taskId ? trunk : undefined;
  const fork = base && (await mergeBase(dir, tip, base));
  const rewritesHistory = from !== undefined && !(isBranch && (await isAncestor(dir, from, tip)));
  const parents = [before, fork].flatMap((sha) => sha ?? []);
  return {
    update: { ...update, rewritesHistory },
    commits: await listCommits(
      dir,
      tip,
      [before, base].flatMap((sha) => sha ?? []),
    ),
    tip,
    net: parents.length ? { sha: tip, parents } : undefined,
  };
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
