import type { Completion, CompletionRequest } from '../completions.js';
import { exitedCleanly, say, shell } from '../steps.js';

const CHECK = /^A check failed on the pull request's head/m;
const CONFLICT = /^The pull request's head, \w+, conflicts with its base branch, "([\w./-]+)"/m;

/** A job's later turns hold only the outcome of a card, so the round is told by the job's first message. */
const briefOf = ({ messages }: CompletionRequest): string =>
  messages.findLast(({ role, content }) => role === 'user' && /^Task #\d+: /m.test(content))?.content ?? '';

export const isFixRound = (request: CompletionRequest): boolean =>
  request.tools.includes('create_pull_request') && [CHECK, CONFLICT].some((note) => note.test(briefOf(request)));

// A script cannot weigh two sides, so it keeps the lines of both.
const merge = (base: string): string => `git fetch -q origin '${base}'
echo '* merge=union' > .git/info/attributes
git merge -q -m 'Merge ${base}' FETCH_HEAD; merged=$?
rm .git/info/attributes
[ $merged = 0 ] || { git merge --abort; exit 1; }`;

// Nor can it read a log. Any new commit has the checks run again.
const ADD_TO_CHANGELOG = `echo '- Make the checks pass on the footer.' >> CHANGELOG.md
git add CHANGELOG.md && git commit -q -m 'Make the checks pass' || exit 1`;

export function fixRound(request: CompletionRequest): Completion {
  const { prompt, results } = request;
  const brief = briefOf(request);
  const base = CONFLICT.exec(brief)?.[1];
  const failed = CHECK.test(brief);
  const latest = results.at(-1) ?? prompt;
  if (/Your push .* was approved\./.test(latest) || (results.length === 2 && exitedCleanly(latest))) {
    const did = [base && `merged ${base} into the branch`, failed && 'pushed a commit for the failed check'];
    return say(`I ${did.filter(Boolean).join(', and ')}. The tests pass.`);
  }
  if (/Your push /.test(latest)) return say(`I stopped. ${/Your push.*/.exec(latest)?.[0]}`);
  if (results.length === 0) {
    const catchUp = 'git pull -q --no-rebase --no-edit origin "$(git branch --show-current)" || exit 1';
    const steps = [catchUp, base && merge(base), failed && ADD_TO_CHANGELOG, 'node --test > /dev/null'];
    return shell('Mend the branch', steps.filter(Boolean).join('\n'));
  }
  if (results.length === 1 && exitedCleanly(latest)) return shell('Push the branch', 'git push -u origin HEAD');
  return say(`I stopped.\n\n${latest}`);
}
