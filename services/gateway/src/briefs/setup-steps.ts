import type { Job, ProjectConfig, TaskView } from '#contracts';
import type { Brief } from '#worker-protocol';
import { FILL_CLONE } from './fill-clone.js';

/** A submodule that cannot be read must not fail the fetch. */
const FETCH = 'git fetch -q --no-recurse-submodules';

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** An engineer's disk outlives its job, so these steps must also suit a clone that is there, with work in it. */
function checkOutBranch(branch: string): string {
  const [local, remote] = [quoted(branch), quoted(`origin/${branch}`)];
  const exists = (ref: string): string => `git show-ref -q --verify ${quoted(ref)}`;
  return [
    `if ${exists(`refs/heads/${branch}`)} || ${exists(`refs/remotes/origin/${branch}`)}`,
    `then git checkout -q ${local} -- && { git merge -q --ff-only ${remote} 2>/dev/null || git status -sb; }`,
    `else git checkout -q -b ${local}`,
    'fi',
  ].join('\n');
}

export function setupSteps({ repo, branch }: TaskView, { sha }: Job, { commands }: ProjectConfig): Brief['setup'] {
  const url = quoted(`https://github.com/${repo}`);
  // A clone cut short leaves a .git with no HEAD commit, and git clones only into an empty folder.
  const clone = `if git rev-parse -q --verify HEAD >/dev/null 2>&1; then rm -f .git/index.lock; ${FETCH} --prune origin; else find . -mindepth 1 -delete && git clone -q ${url} .; fi`;
  const checkOut = sha ? `${FETCH} origin ${sha} && git checkout -q --detach ${sha}` : checkOutBranch(branch);
  return [
    { name: 'Clone', command: clone },
    { name: 'Check out', command: `${checkOut} || exit\n${FILL_CLONE}` },
    ...(commands.setup ? [{ name: 'Setup', command: commands.setup }] : []),
  ];
}
