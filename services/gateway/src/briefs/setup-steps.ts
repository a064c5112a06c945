import { shortSha, type HomeRecipe, type Job, type ProjectConfig, type TaskView } from '#contracts';
import { shellWord, type Brief } from '#worker-protocol';
import { checkOutStacked } from '../bases/check-out.js';
import type { Footing } from '../bases/footing.js';
import { FILL_CLONE } from './fill-clone.js';

/** A submodule that cannot be read must not fail the fetch. */
const FETCH = 'git fetch -q --no-recurse-submodules';

/** An engineer's disk outlives its job, so these steps must also suit a clone that is there, with work in it. */
function checkOutBranch(branch: string, start?: string): string {
  const [local, remote] = [shellWord(branch), shellWord(`origin/${branch}`)];
  const exists = (ref: string): string => `git show-ref -q --verify ${shellWord(ref)}`;
  const theirs = start && `refs/remotes/origin/${start}`;
  // Until it has pushed, the task follows the pull request that it was asked on.
  const follow = theirs
    ? ` || { ! ${exists(`refs/remotes/origin/${branch}`)} && git merge -q --ff-only ${shellWord(theirs)} 2>/dev/null; }`
    : '';
  const gone = "echo 'The branch of the pull request that this task was asked on is gone.'; false";
  return [
    `if ${exists(`refs/heads/${branch}`)} || ${exists(`refs/remotes/origin/${branch}`)}`,
    `then git checkout -q ${local} -- && { git merge -q --ff-only ${remote} 2>/dev/null${follow} || git status -sb; }`,
    ...(theirs
      ? [`elif ${exists(theirs)}`, `then git checkout -q --no-track -b ${local} ${shellWord(theirs)}`, `else ${gone}`]
      : [`else git checkout -q -b ${local}`]),
    'fi',
  ].join('\n');
}

/** A prepared home has the files of one commit, and no history: each job fetches that with its own member's access. */
export function stepsInPreparedHome(task: Pick<TaskView, 'branch'>, { branch, sha }: HomeRecipe): Brief['setup'] {
  const own = shellWord(`refs/heads/${task.branch}`);
  const checkOut = [
    `{ git cat-file -e ${sha} 2>/dev/null || ${FETCH} origin ${sha}; }`,
    `git symbolic-ref refs/remotes/origin/HEAD ${shellWord(`refs/remotes/origin/${branch}`)}`,
    `git update-ref ${shellWord(`refs/heads/${branch}`)} ${sha}`,
    `git update-ref ${own} ${sha}`,
    `git symbolic-ref HEAD ${own}`,
  ].join(' &&\n');
  return [
    { name: 'Clone', command: `git init -q && ${FETCH} --tags origin` },
    { name: 'Check out', command: `${checkOut} || exit\n${FILL_CLONE}` },
    { name: 'Setup', command: `echo 'Already done: this is a copy of the home prepared from ${shortSha(sha)}.'` },
  ];
}

export const cloneFolder = (repo: string): string => `workspace/${repo.split('/')[1]}`;

export function setupSteps(
  { repo, branch, startsFrom }: TaskView,
  { sha }: Job,
  { commands }: ProjectConfig,
  footing?: Footing,
): Brief['setup'] {
  const url = shellWord(`https://github.com/${repo}`);
  // A clone cut short leaves a .git with no HEAD commit, and git clones only into an empty folder.
  const clone = `if git rev-parse -q --verify HEAD >/dev/null 2>&1; then rm -f .git/index.lock; ${FETCH} --prune origin; else find . -mindepth 1 -delete && git clone -q ${url} .; fi`;
  const ownBranch = footing ? checkOutStacked(branch, footing) : checkOutBranch(branch, startsFrom?.branch);
  const checkOut = sha ? `${FETCH} origin ${sha} && git checkout -q --detach ${sha}` : ownBranch;
  return [
    { name: 'Clone', command: clone },
    { name: 'Check out', command: `${checkOut} || exit\n${FILL_CLONE}` },
    ...(commands.setup ? [{ name: 'Setup', command: commands.setup }] : []),
  ];
}
