import { accountNamed, BOT } from '../accounts.js';
import type { BareRepository } from '../git/bare-repository.js';
import type { Pull } from '../store.js';
import { lineAfter } from './patch.js';

export const pullRef = (number: number): string => `refs/pull/${number}/head`;

export async function sizeOf(git: BareRepository, base: string, head: string): Promise<Pull['pull']['size']> {
  const [commits, files] = await Promise.all([git.commitsBetween(base, head), git.changes(base, head)]);
  return {
    ...{ commits: commits.length, changed_files: files.length },
    additions: files.reduce((sum, { added }) => sum + added, 0),
    deletions: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}

/** Takes a pull request and its comments on lines to a new head, and gives who pushed it. */
export async function moveHead(
  git: BareRepository,
  { number, pull, reviewComments = [] }: Pull,
  sha: string,
): Promise<string> {
  const [{ committer }, size] = await Promise.all([
    git.details(sha),
    sizeOf(git, pull.baseSha, sha),
    git.setRef(pullRef(number), sha),
  ]);
  for (const comment of reviewComments.filter(({ side }) => side === 'RIGHT')) {
    const { original, path } = comment;
    comment.line = lineAfter(await git.patch(original.sha, sha, path, 0), original.line);
  }
  Object.assign(pull, { sha, size, syncedBaseSha: pull.baseSha });
  // People commit only through the control routes, which sign with this address.
  return (accountNamed(committer.email?.replace(/@example\.com$/, '') ?? '') ?? BOT).login;
}
