import { changesOf } from '../git/changes.js';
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

/**
 * What a tip changes beyond bringing together the commits `below` it. A file that it takes as it is from the one branch
 * that changed it is not its own. One in which it drops a branch's change is, and so is one that two branches changed.
 */
export async function ownChanges(dir: string, tip: string, below: string[]): Promise<OwnChanges> {
  const forks = await forksOf(dir, tip, below);
  const sides = [];
  for (const sha of forks.length > 1 ? forks : []) {
    const others = forks.filter((other) => other !== sha);
    sides.push({ sha, parents: linesOf((await tryGit(dir, ['merge-base', '--all', sha, ...others])).stdout) });
  }
  const comparisons = [...forks.map((fork) => ({ sha: tip, parents: [fork] })), ...sides];
  const changed = (await changesOf(dir, comparisons)).map((files) => new Set(files.map(({ path }) => path)));
  const [differing, brought] = [changed.slice(0, forks.length), changed.slice(forks.length)];

  const paths = new Map<string, string>();
  for (const [at, fork] of forks.entries()) {
    for (const path of differing[at] ?? []) {
      const isOwn = brought[at]?.has(path) || (!paths.has(path) && differing.every((files) => files.has(path)));
      if (isOwn) paths.set(path, fork);
    }
  }
  return { forks, paths };
}
