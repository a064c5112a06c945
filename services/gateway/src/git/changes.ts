import { range } from './repository.js';
import { git } from './run-git.js';

export interface Commit {
  sha: string;
  parents: string[];
}

export interface FileChange {
  path: string;
  added: number;
  removed: number;
}

/** Oldest first. */
export async function listCommits(
  dir: string,
  tip: string,
  known: string[],
): Promise<(Commit & { subject: string })[]> {
  const args = ['log', '--stdin', '-z', '--topo-order', '--reverse', '--format=%H %P%n%s'];
  const records = (await git(dir, args, { input: range([tip], known) })).split('\0').filter(Boolean);
  return records.map((record) => {
    const [ids = '', subject = ''] = record.split('\n');
    const [sha = '', ...parents] = ids.trim().split(' ');
    return { sha, parents, subject };
  });
}

/**
 * For each commit, the files that differ from every parent it is given, with lines counted against the first. So a
 * merge shows what was slipped into it, and not what it brought together.
 */
export async function changesOf(dir: string, commits: Commit[]): Promise<FileChange[][]> {
  if (!commits.length) return [];
  const comparisons = commits.map(({ sha, parents }) =>
    parents.length ? parents.map((parent) => `${sha} ${parent}\n`) : [`${sha}\n`],
  );
  const format = ['-r', '-z', '--numstat', '--no-renames', '--ignore-submodules=none'];
  const input = comparisons.flat().join('');
  const diffs = parseDiffs(await git(dir, ['diff-tree', '--stdin', '--always', '--root', ...format], { input }));
  if (diffs.length !== comparisons.flat().length) throw new Error('git diff-tree left out a commit');

  let next = 0;
  return comparisons.map(({ length }) => {
    const [first = [], ...others] = diffs.slice(next, (next += length));
    const otherPaths = others.map((diff) => new Set(diff.map(({ path }) => path)));
    return first.filter(({ path }) => otherPaths.every((paths) => paths.has(path)));
  });
}

/** Each diff starts with a commit id. A binary file has dashes for counts. */
function parseDiffs(output: string): FileChange[][] {
  const diffs: FileChange[][] = [];
  for (const record of output.split('\0').filter(Boolean)) {
    const [, added, removed, path] = /^(\d+|-)\t(\d+|-)\t(.*)$/s.exec(record) ?? [];
    if (path === undefined) diffs.push([]);
    else diffs.at(-1)?.push({ path, added: Number(added) || 0, removed: Number(removed) || 0 });
  }
  return diffs;
}
