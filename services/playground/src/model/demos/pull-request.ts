import type { Completion, CompletionRequest } from '../completions.js';
import { call, say } from '../steps.js';

export const ASKS_WHAT_CHANGES = /what does this change/i;

/** A coordinator that answers from the head of someone else's pull request. */
export function whatChanges({ results: [diff] }: CompletionRequest): Completion {
  if (diff === undefined) return call('pull_request_diff');
  const files = [...diff.matchAll(/^diff --git a\/.* b\/(.*)$/gm)].map(([, path]) => `- \`${path}\``);
  return say(files.length ? `It changes these files:\n\n${files.join('\n')}` : diff);
}
