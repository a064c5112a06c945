import { NOTHING, recordPushes } from '../git/pushes.js';
import type { Site } from '../site.js';
import { isPull, type Pull, type Repo } from '../store.js';
import { sizeOf } from './head.js';

/** As GitHub's button does: the pull requests that were stacked on the branch move to the one it was merged into. */
export async function deleteMergedBranch(site: Site, repo: Repo, { pull: merged }: Pull, user: string): Promise<void> {
  if (merged.fork || merged.head === repo.defaultBranch) return;
  const [git, ref] = [site.git(repo), `refs/heads/${merged.head}`];
  const deleted = await site.inTurn(async () => {
    const branches = await git.branches();
    const [before, baseSha] = [branches.get(merged.head), branches.get(merged.base)];
    if (!before || !baseSha) return [];
    for (const issue of repo.issues.filter(isPull)) {
      const { pull } = issue;
      if (issue.state !== 'open' || pull.base !== merged.head) continue;
      const changes = { base: { ref: { from: pull.base }, sha: { from: pull.baseSha } } };
      const size = await sizeOf(git, baseSha, pull.sha);
      Object.assign(pull, { base: merged.base, baseSha, syncedBaseSha: baseSha, size });
      site.changed(repo, issue, 'edited', user, { changes });
    }
    await git.deleteRef(ref);
    return [{ ref, before, after: NOTHING }];
  });
  await recordPushes(site, repo, user, deleted);
}
