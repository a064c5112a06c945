import { accountNamed } from '../accounts.js';
import { ApiError, found, validationFailed } from '../errors.js';
import { pushFile, recordPushes } from '../git/pushes.js';
import type { Site } from '../site.js';
import { isPull, timestamp, type Branches, type Issue, type Pull, type Repo } from '../store.js';
import { moveHead, pullRef, sizeOf } from './head.js';

type Ends = Pick<Branches, 'head' | 'fork' | 'base'>;

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:([\w.-]+\/[\w.-]+))?#(\d+)\b/gi;

const refusal = (message: string): ApiError => validationFailed({ resource: 'PullRequest', code: 'custom', message });

/** The commits at both ends, if a pull request may be open between them. */
async function commitsAt(
  site: Site,
  repo: Repo,
  { head, fork, base }: Ends,
): Promise<{ sha: string; baseSha: string }> {
  const git = site.git(repo);
  const branches = await git.branches();
  const [sha, baseSha] = [(fork ? await git.branches(fork) : branches).get(head), branches.get(base)];
  if (!sha || !baseSha)
    throw validationFailed({ resource: 'PullRequest', field: sha ? 'base' : 'head', code: 'invalid' });

  const common = await git.mergeBase(baseSha, sha);
  if (!common) throw refusal(`The ${head} branch has no history in common with ${base}`);
  if (common === sha) throw refusal(`No commits between ${base} and ${head}`);
  if (
    repo.issues.some(
      ({ state, pull }) => state === 'open' && pull?.head === head && pull.fork === fork && pull.base === base,
    )
  ) {
    throw refusal(`A pull request already exists for ${fork ?? repo.owner}:${head}.`);
  }
  return { sha, baseSha };
}

export function openPull(
  site: Site,
  repo: Repo,
  { title, body, user, head, fork, base, draft }: Pick<Issue, 'title' | 'body' | 'user'> & Ends & { draft: boolean },
): Promise<Pull> {
  return site.inTurn(async () => {
    const { sha, baseSha } = await commitsAt(site, repo, { head, fork, base });
    const size = await sizeOf(site.git(repo), baseSha, sha);
    const pull = { head, fork, base, draft, sha, baseSha, syncedBaseSha: baseSha, size };
    const issue = site.addIssue(repo, { title, body, user, pull });
    await site.git(repo).setRef(pullRef(issue.number), sha);
    site.changed(repo, issue, 'opened', user);
    return issue;
  });
}

export function reopen(site: Site, repo: Repo, issue: Issue, user: string): Promise<void> {
  return site.inTurn(async () => {
    if (issue.state === 'open') return;
    if (isPull(issue)) {
      if (issue.pull.merged) throw refusal('A merged pull request cannot be reopened');
      const { sha, baseSha } = await commitsAt(site, repo, issue.pull);
      issue.pull.baseSha = baseSha;
      await moveHead(site.git(repo), issue, sha);
    }
    Object.assign(issue, { state: 'open', closedAt: undefined });
    site.changed(repo, issue, 'reopened', user);
  });
}

/** Gives the new commit on the base. */
export async function merge(
  site: Site,
  repo: Repo,
  issue: Pull,
  user: string,
  method: 'merge' | 'squash',
): Promise<string> {
  const [git, { number, title, pull }] = [site.git(repo), issue];
  const sha = await site.inTurn(async () => {
    if (issue.state !== 'open') throw new ApiError(405, 'Pull Request is not open');
    if (pull.draft) throw new ApiError(405, 'Pull Request is still a draft');
    const { tree } = await site.mergeability.of(git, pull);
    if (!tree) throw new ApiError(405, 'Pull Request has merge conflicts');
    const how =
      method === 'squash'
        ? { message: `${title} (#${number})` }
        : {
            message: `Merge pull request #${number} from ${pull.fork ?? repo.owner}/${pull.head}\n\n${title}`,
            merges: pull.sha,
          };
    const sha = await git.commitTree(tree, {
      ...how,
      branch: pull.base,
      parent: pull.baseSha,
      author: found(accountNamed(user)),
    });
    pull.merged = { by: user, at: timestamp(), sha };
    site.closeIssue(repo, issue, user);
    return sha;
  });
  await recordPushes(site, repo, user, [{ ref: `refs/heads/${pull.base}`, before: pull.baseSha, after: sha }]);
  if (pull.base === repo.defaultBranch) closeNamedIssues(site, repo, issue.body, user);
  return sha;
}

function closeNamedIssues(site: Site, repo: Repo, text: string, user: string): void {
  for (const [, name, number] of text.matchAll(CLOSING)) {
    const home = name ? site.store.repo(name) : repo;
    const issue = home?.issues[Number(number) - 1];
    if (home && issue) site.closeIssue(home, issue, user);
  }
}

/** Commits to the base another version of the first lines that the pull request changes. */
export async function causeConflict(
  site: Site,
  repo: Repo,
  { state, pull }: Pull,
  user: string,
): Promise<{ sha: string; path: string }> {
  if (state !== 'open') throw new ApiError(422, 'The pull request is not open');
  const [git, { base, baseSha, sha: head }] = [site.git(repo), pull];
  const { path } = found(
    (await git.changes(baseSha, head)).find(({ added, removed }) => added + removed > 0),
    'The pull request changes no text to conflict with',
  );
  const linesAt = async (commit: string): Promise<string[]> => {
    const [entry] = await git.entries(commit, path);
    return (entry ? (await git.blob(entry.sha)).toString() : '').split('\n');
  };
  const [ours, theirs] = await Promise.all([linesAt(baseSha), linesAt(head)]);
  const differs = ours.findIndex((line, index) => line !== theirs[index]);
  ours.splice(differs < 0 ? ours.length : differs, 0, remarkIn(path, `Changed on ${base} by ${user}`));
  const sha = await pushFile(site, repo, user, {
    branch: base,
    path,
    content: ours.join('\n'),
    message: `Change ${path} too`,
  });
  return { sha, path };
}

/** A comment, so that the base's tests still pass. */
function remarkIn(path: string, text: string): string {
  if (/\.(html|md|xml|svg)$/.test(path)) return `<!-- ${text} -->`;
  return /\.([cm]?[jt]sx?|css|go|rs|java|c)$/.test(path) ? `/* ${text} */` : `# ${text}`;
}
