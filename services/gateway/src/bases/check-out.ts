import { LEFT_OUT, shellWord } from '#worker-protocol';
import type { Base, Footing } from './footing.js';

/**
 * A merge that conflicts is undone and left to the engineer, since the project's set-up could not run on conflict
 * markers. None is begun over work that an earlier job left on the disk.
 */
const HELPERS = `have() { git cat-file -e "$1^{commit}" 2>/dev/null || git fetch -q --no-recurse-submodules origin "$1"; }
merging() { git rev-parse -q --verify MERGE_HEAD >/dev/null; }
take() {
  step=$1 branch=$2 commit=$3; shift 3
  for held; do git merge-base --is-ancestor "$held" HEAD 2>/dev/null && return; done
  have "$commit" || return
  if merging || [ -n "$(git status --porcelain -uno --ignore-submodules)" ]; then why='The clone has unfinished work'
  elif git merge -q --no-edit --no-verify -m "Merge branch '$branch'" "$commit" >/dev/null 2>&1; then return
  else
    files=$(git diff --name-only --diff-filter=U | head -n 5 | paste -sd ' ' -)
    why="The merge failed\${files:+, with conflicts in $files}"
    if merging; then git merge --abort || return; fi
  fi
  printf '${LEFT_OUT}the work of step %s. Run \`git merge %s\` and commit it before you push. %s.\\n' "$step" "$commit" "$why"
}`;

const take = ({ stepId, branch, start, standIns }: Base): string =>
  `take ${[stepId, branch, start, ...standIns].map(shellWord).join(' ')}`;

/** Begins the branch at its first base's commit, and merges the others. It suits a clone that already has the branch. */
export function checkOutStacked(branch: string, { bases }: Footing): string {
  const [local, start] = [shellWord(branch), shellWord(bases[0]?.start ?? 'HEAD')];
  const exists = (ref: string): string => `git show-ref -q --verify ${shellWord(ref)}`;
  return [
    HELPERS,
    'if merging; then git status -sb',
    `elif ${exists(`refs/heads/${branch}`)} || ${exists(`refs/remotes/origin/${branch}`)}`,
    `then git checkout -q ${local} -- && { git merge -q --ff-only ${shellWord(`origin/${branch}`)} 2>/dev/null || git status -sb; }`,
    `else have ${start} && git checkout -q --no-track -b ${local} ${start}`,
    ['fi', ...bases.map(take)].join(' &&\n'),
  ].join('\n');
}
