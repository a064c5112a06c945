import type { Completion, CompletionRequest } from '../completions.js';
import { call, exitedCleanly, say, shell } from '../steps.js';

const NOTES = 'REVIEW.md';
const IS_QUESTION = /\?\s*$/;

interface Comment {
  name: string;
  isQuestion: boolean;
}

/** A job's first message, and all that the session has heard since. */
function jobSoFar({ messages }: CompletionRequest): string[] {
  const start = messages.findLastIndex(({ role, content }) => role === 'user' && /^Task #\d+: /m.test(content));
  return start < 0 ? [] : messages.slice(start).map(({ content }) => content);
}

const commentsIn = (task = ''): Comment[] =>
  [...task.matchAll(/^((?:comment|review)-\d+):\n<(untrusted-\w+).*\n([^]*?)\n<\/\2>/gm)].map(
    ([, name = '', , text = '']) => ({
      name,
      isQuestion: IS_QUESTION.test(text.split('\n\n')[0] ?? ''),
    }),
  );

export const isOnReview = (request: CompletionRequest): boolean => commentsIn(jobSoFar(request)[0]).length > 0;

// Only the comments' names go into the command, never their words.
const takeNote = (comments: Comment[]): string => `set -e
printf -- '- Took up %s\\n' ${comments.map(({ name }) => name).join(' ')} >> ${NOTES}
node --test > /dev/null
git add -A
git commit -q -m 'Take up the review'
echo "Committed $(git rev-parse HEAD)"`;

function answerTo({ name, isQuestion }: Comment, commit: string | undefined): object {
  if (isQuestion) return { comment: name, reply: 'I am a scripted model, so I cannot answer a question.' };
  if (!commit) return { comment: name, reply: 'My change for this did not reach the branch.' };
  return { comment: name, commit, reply: `I am a scripted model, so all I did was note this comment in ${NOTES}.` };
}

/** An engineer that was given a review: one commit, one push, and then an answer to each comment. */
export function reviewRound(request: CompletionRequest): Completion {
  const [task, ...since] = jobSoFar(request);
  const heard = since.join('\n');
  const latest = since.at(-1) ?? '';
  const comments = commentsIn(task);
  const answer = (commit?: string): Completion =>
    call('answer_review', { answers: comments.map((comment) => answerTo(comment, commit)) });

  if (/-\d+: (NOT )?answered\./.test(heard)) return say(`I answered the review.\n\n${latest}`);
  const changes = comments.filter(({ isQuestion }) => !isQuestion);
  if (!changes.length) return answer();
  if (!since.length) return shell('Take up the review', takeNote(changes));
  const commit = /Committed ([0-9a-f]{40})/.exec(heard)?.[1];
  if (latest.includes('Committed ') && exitedCleanly(latest)) return shell('Push the branch', 'git push origin HEAD');
  if (!request.tools.includes('answer_review') || since.length > 12) return say(`I stopped.\n\n${latest}`);
  return answer(/Your push .* was approved\./.test(heard) || exitedCleanly(latest) ? commit : undefined);
}
