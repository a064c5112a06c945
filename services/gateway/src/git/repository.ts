import { git, tryGit } from './run-git.js';

/** Object ids by full ref name. */
export type Refs = ReadonlyMap<string, string>;

export const branchRef = (branch: string): string => `refs/heads/${branch}`;
export const branchOf = (ref: string): string | undefined => /^refs\/heads\/(.+)$/s.exec(ref)?.[1];
export const shortName = (ref: string): string => ref.replace(/^refs\/heads\//, '').replace(/^refs\/tags\//, 'tag ');

export async function createRepository(dir: string): Promise<void> {
  await git(dir, ['init', '--quiet', '--bare', '--template=']);
}

export async function readRefs(dir: string): Promise<Refs> {
  const listing = await git(dir, ['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads', 'refs/tags']);
  return new Map(linesOf(listing).map((line) => line.split(' ') as [string, string]));
}

/** The commit an object is or tags. Nothing for any other object, or a missing one. */
export async function commitOf(dir: string, sha: string): Promise<string | undefined> {
  const { status, stdout } = await tryGit(dir, ['rev-parse', '--quiet', '--verify', `${sha}^{commit}`]);
  return status === 0 ? stdout.trim() : undefined;
}

export async function isAncestor(dir: string, ancestor: string, descendant: string): Promise<boolean> {
  return (await tryGit(dir, ['merge-base', '--is-ancestor', ancestor, descendant])).status === 0;
}

export async function mergeBase(dir: string, one: string, other: string): Promise<string | undefined> {
  const { status, stdout } = await tryGit(dir, ['merge-base', one, other]);
  return status === 0 ? stdout.trim() : undefined;
}

/** More than one where each side has merged the other. */
export const mergeBases = async (dir: string, one: string, other: string): Promise<string[]> =>
  linesOf((await tryGit(dir, ['merge-base', '--all', one, other])).stdout);

/** What `--stdin` takes for everything that `tips` reach and `known` do not. */
export const range = (tips: string[], known: Iterable<string>): string =>
  [...tips, ...[...known].map((sha) => `^${sha}`)].map((line) => `${line}\n`).join('');

export const linesOf = (text: string): string[] => text.split('\n').filter(Boolean);
