import { LEFT_OUT } from '#worker-protocol';

/**
 * Fills in submodules, and says what the clone still lacks. Each is tried alone, since git gives up on the rest when one
 * fails. Only http is allowed, which is what GitHub's addresses become: nothing else leaves a computer.
 */
export const FILL_CLONE = `fill() {
  lfs=$(git ls-files ':(attr:filter=lfs)')
  [ -z "$lfs" ] || printf '${LEFT_OUT}Git LFS is not supported, so these hold only a pointer, and must not be changed: %s%s (%s in all).\\n' "$1" "$(printf '%s\\n' "$lfs" | head -n 1)" "$(printf '%s\\n' "$lfs" | wc -l)"
  git -c core.quotePath=false ls-files -s | grep '^160000' | cut -f 2- | uniq | while IFS= read -r path; do
    if said=$(export GIT_ALLOW_PROTOCOL=http:https GIT_LITERAL_PATHSPECS=1; { git submodule -q sync -- "$path" && git submodule -q update --init -- "$path"; } 2>&1 </dev/null) && [ -e "./$path/.git" ]
    then (cd "./$path" && fill "$1$path/")
    else printf '${LEFT_OUT}the submodule %s. %s\\n' "$1$path" "$(printf '%s\\nfatal: Its update is turned off.\\n' "$said" | sed -nE 's/^(remote|fatal|error): //p' | head -n 1)"
    fi
  done
}
fill ''`;
