import { CheckRepoAccess, Refusal, shortSha, type TaskView } from '#contracts';
import type { Context } from '#eventing';
import { Mirrors } from '../git/mirrors.js';
import { branchRef } from '../git/repository.js';
import { isStacked, lackedBy, readFooting, type Footing } from './footing.js';
import { howToMerge, stackLine } from './wording.js';

/** Refuses a head that lacks a base, and gives the words with which its pull request's body begins. */
export async function checkStacked(repo: string, head: string, footing: Footing, { get }: Context): Promise<string> {
  const { dir, refs } = await get(Mirrors).open(repo);
  const lacked = await lackedBy(dir, head, footing);
  if (lacked.length) {
    const lacks = `The pushed head, ${shortSha(head)}, lacks the work of ${howToMerge(lacked)}.`;
    throw new Refusal('lacks-base', `${lacks} Merge that, push, and ask again.`);
  }
  if (footing.bases.some(({ standIns }) => standIns.includes(head))) {
    throw new Refusal('nothing-new', 'The branch has no commits of its own, only those of earlier steps.');
  }
  const tip = refs.get(branchRef(footing.into));
  return stackLine(footing, tip ? await lackedBy(dir, tip, footing) : []);
}

/** A pass vouches for the step's prerequisites too, since the steps after it get theirs through its commit. */
export async function checkMayPass(task: TaskView, head: string, personId: string, context: Context): Promise<void> {
  if (!isStacked(task)) return;
  const { defaultBranch } = await context.send(new CheckRepoAccess({ repo: task.repo, personId }));
  const footing = await readFooting(task, defaultBranch, context);
  const lacked = footing ? await lackedBy((await context.get(Mirrors).open(task.repo)).dir, head, footing) : [];
  if (!lacked.length) return;
  throw new Refusal(
    'lacks-base',
    `No verdict was recorded: ${shortSha(head)} lacks the work of ${howToMerge(lacked)}. Report issues, and say so.`,
  );
}
