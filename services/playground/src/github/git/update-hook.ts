import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// Like GitHub, it also refuses an untouched workflow that no branch has any more, as happens on a stale base.
const UPDATE_HOOK = `#!/bin/sh
ref=$1 new=$3
case $new in *[!0]*) ;; *) exit 0 ;; esac
[ "$MAY_WRITE_WORKFLOWS" = true ] && exit 0

touched() { git log --format= --name-only "$new" --not --all -- .github/workflows; }
on_no_branch() {
  known=$(for tip in $(git for-each-ref --format='%(objectname)' refs/heads); do git ls-tree -r "$tip" .github/workflows; done)
  git ls-tree -r "$new" .github/workflows | while IFS= read -r entry; do
    case $known in *"$entry"*) ;; *) printf '%s\\n' "\${entry#*\t}" ;; esac
  done
}

{ touched; on_no_branch; } | if IFS= read -r file; then
  printf '%s: refusing to allow a GitHub App to create or update workflow \`%s\` without \`workflows\` permission\\n' "$ref" "$file" >&2
  exit 1
fi
`;

/** Writes the hook that judges each pushed ref, and gives its folder. It explains a refusal as `REF: reason`. */
export function installUpdateHook(dir: string): string {
  const hooks = join(dir, 'hooks');
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, 'update'), UPDATE_HOOK, { mode: 0o755 });
  return hooks;
}
