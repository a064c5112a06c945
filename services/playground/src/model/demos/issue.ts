import type { Completion, CompletionRequest } from '../completions.js';
import { call, say } from '../steps.js';
import { ASKS_WHAT_CHANGES, whatChanges } from './pull-request.js';
import { findHeading, repoDemo } from './repo.js';

export const ISSUE_QUESTION = 'why is this slow? Change nothing';

function whySlow({ results: [found] }: CompletionRequest): Completion {
  if (found === undefined) return call('repo_search', { pattern: 'readFile' });
  const place = /^(server\.js):(\d+):(?!import)/m.exec(found);
  return say(
    place
      ? `\`${place[1]}\` reads from disk on line ${place[2]}, which is the first thing I would measure. I changed nothing.`
      : 'I looked for reads from disk in `server.js`, and found none. I changed nothing.',
  );
}

/** The coordinator's answer to a question on GitHub. `words` are the member's own. */
export function answerOnIssue(words: string, request: CompletionRequest): Completion | undefined {
  if (/why is this slow/i.test(words)) return whySlow(request);
  if (ASKS_WHAT_CHANGES.test(words) && request.tools.includes('pull_request_diff')) return whatChanges(request);
  return repoDemo.asked.test(words) ? findHeading(request) : undefined;
}
