import type { Job, ProjectConfig, TaskView } from '#contracts';
import type { Brief } from '#worker-protocol';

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
  const clone = `if git rev-parse -q --verify HEAD >/dev/null 2>&1; then git fetch -q --prune origin; else find . -mindepth 1 -delete && git clone -q ${url} .; fi`;
  return [
    { name: 'Clone', command: clone },
    {
      name: 'Check out',
      command: sha ? `git fetch -q origin ${sha} && git checkout -q --detach ${sha}` : checkOutBranch(branch),
    },
    ...(commands.setup ? [{ name: 'Setup', command: commands.setup }] : []),
  ];
}
