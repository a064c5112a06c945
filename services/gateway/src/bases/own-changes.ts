import { changesOf, type Commit } from '../git/changes.js';
import { linesOf, mergeBases } from '../git/repository.js';
import { git, tryGit } from '../git/run-git.js';

export interface OwnChanges {
  /** The latest commits of others that the tip holds. There are several where it joins branches. */
  forks: string[];
  /** Each file that the tip changes, and the fork to compare it with. */
  paths: Map<string, string>;
}

async function forksOf(dir: string, tip: string, below: string[]): Promise<string[]> {
  const all = new Set<string>();
  for (const sha of below) for (const fork of await mergeBases(dir, tip, sha)) all.add(fork);
  if (all.size < 2) return [...all];
  const latest = linesOf(await git(dir, ['merge-base', '--independent', ...all]));
  return [...all].filter((sha) => latest.includes(sha));
}

const pathsOf = async (dir: string, comparisons: Commit[]): Promise<Set<string>[]> =>
  (await changesOf(dir, comparisons)).map((files) => new Set(files.map(({ path }) => path)));

/** A commit, set against what it has in common with the `others`. */
async function apartFrom(dir: string, sha: string, others: string[]): Promise<Commit> {
  return { sha, parents: linesOf((await tryGit(dir, ['merge-base', '--all', sha, ...others])).stdout) };
}

/** The files changed in history that some of these have in common, and not all. */
async function changedByFew(dir: string, sides: Commit[]): Promise<Set<string>> {
  const joints = [...new Set(sides.flatMap(({ parents }) => parents))];
  if (joints.length < 2) return new Set();
  const parents = linesOf((await tryGit(dir, ['merge-base', '--octopus', ...joints])).stdout);
  const changed = await pathsOf(
    dir,
    joints.map((sha) => ({ sha, parents })),
  );
  return new Set(changed.flatMap((paths) => [...paths]));
}

/**
 * What a tip changes beyond bringing together the commits `below` it. A file that it takes as it is from the one branch
 * that changed it is not its own. One in which it drops a branch's change is, and so is one that two branches changed.
 */
export async function ownChanges(dir: string, tip: string, below: string[]): Promise<OwnChanges> {
  const forks = await forksOf(dir, tip, below);
  const sides: Commit[] = [];
  for (const sha of forks.length > 1 ? forks : []) {
    const others = forks.filter((other) => other !== sha);
    sides.push(await apartFrom(dir, sha, others));
  }
  const changed = await pathsOf(dir, [...forks.map((fork) => ({ sha: tip, parents: [fork] })), ...sides]);
  const [differing, brought] = [changed.slice(0, forks.length), changed.slice(forks.length)];

  const paths = new Map<string, string>();
  for (const [at, fork] of forks.entries()) {
    for (const path of differing[at] ?? []) {
      const isOwn = brought[at]?.has(path) || (!paths.has(path) && differing.every((files) => files.has(path)));
      if (isOwn) paths.set(path, fork);
    }
  }

  // No one branch brought what several share, so each is set against those whose copy of the file the tip has.
  const compared = new Map<string, Set<string> | undefined>();
  for (const path of await changedByFew(dir, sides)) {
    const kept = forks.filter((_fork, at) => !differing[at]?.has(path));
    for (const fork of forks.filter((one) => !kept.includes(one))) {
      if (paths.has(path)) break;
      const key = [fork, ...kept].join();
      if (!compared.has(key)) compared.set(key, (await pathsOf(dir, [await apartFrom(dir, fork, kept)]))[0]);
      if (compared.get(key)?.has(path)) paths.set(path, fork);
    }
  }
  return { forks, paths };
}
