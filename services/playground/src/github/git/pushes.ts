import { accountNamed } from '../accounts.js';
import { found } from '../errors.js';
import { GitShapes } from '../rest/git-shapes.js';
import type { Site } from '../site.js';
import { fullName, type Push, type Repo } from '../store.js';

type Update = Omit<Push, 'repo' | 'user'>;

export const NOTHING = '0'.repeat(40);
const COMMITS_SHOWN = 20;

/** Logs what became of each ref, announces those that moved, and moves their pull requests. */
export async function recordPushes(site: Site, repo: Repo, user: string, updates: Update[]): Promise<void> {
  site.store.state.pushes.push(...updates.map((update) => ({ repo: fullName(repo), user, ...update })));
  await site.followBranches(repo);
  site.store.save();
  for (const update of updates) if (!update.refused) await announce(site, repo, user, update);
}

/** A person's commit of one file. `start` is where the branch begins if it is new. */
export async function pushFile(
  site: Site,
  repo: Repo,
  user: string,
  {
    branch,
    fork,
    start,
    path,
    content,
    message = `Update ${path}`,
  }: { branch: string; fork?: string; start?: string; path: string; content: string; message?: string },
): Promise<string> {
  const git = site.git(repo);
  const before = (await git.branches(fork)).get(branch);
  const parent = before ?? start ?? (await git.branches()).get(repo.defaultBranch);
  const after = await git.commitFile(path, content, {
    branch,
    fork,
    parent,
    message,
    author: found(accountNamed(user)),
  });
  // The app is not installed on forks, so it hears only of the pull request that moved.
  await recordPushes(site, repo, user, fork ? [] : [{ ref: `refs/heads/${branch}`, before: before ?? NOTHING, after }]);
  return after;
}

async function announce(site: Site, repo: Repo, user: string, { ref, before, after }: Update): Promise<void> {
  const [git, shapes] = [site.git(repo), new GitShapes(site.shapes, repo)];
  const [created, deleted] = [before === NOTHING, after === NOTHING];
  const from = created ? `refs/heads/${repo.defaultBranch}` : before;
  const pushed = deleted ? [] : await git.commitsBetween(from, after).catch(() => []);
  const commits = [];
  for (const { sha } of pushed.slice(-COMMITS_SHOWN)) {
    const files = await git.changes(`${sha}^`, sha).catch(() => []);
    const paths = (wanted: string): string[] => files.filter(({ status }) => status === wanted).map(({ path }) => path);
    const changed = { added: paths('added'), removed: paths('removed'), modified: paths('modified') };
    commits.push({ ...shapes.briefCommit(await git.details(sha)), ...changed });
  }
  site.webhooks.announce(repo, 'push', user, {
    ...{ ref, before, after, created, deleted, commits, base_ref: null, pusher: { name: user, email: null } },
    forced: !created && !deleted && (await git.mergeBase(before, after)) !== before,
    head_commit: deleted ? null : (commits.at(-1) ?? shapes.briefCommit(await git.details(after))),
    compare: `${site.shapes.htmlUrl(repo)}/compare/${before.slice(0, 12)}...${after.slice(0, 12)}`,
  });
}
