import { shortSha, type Silence } from '#contracts';

const SILENCES: Record<Silence, string> = {
  skipped: 'The engineer finished its round without answering this.',
  failed: 'The engineer could not finish its round, and did not answer this.',
  stopped: 'The engineer was stopped before it answered this.',
  closed: 'The task was closed before this was answered.',
};

const IN_SLACK = "This task was also discussed in Slack, so the engineer's own answer is in its thread there.";

/** The first line is Adjutant's own, and checked. `words` must already be safe for GitHub. */
export function answerText(words: string, commit: string | undefined, keptInSlack = false): string {
  const fact = commit ? `Changed in ${commit}.` : 'Answered without a commit.';
  return [fact, words && words.replace(/^/gm, '> '), keptInSlack && IN_SLACK].filter(Boolean).join('\n\n');
}

/** `head` is given if the round pushed anything. */
export function silenceText(why: Silence, head: string | undefined, slug: string): string {
  return [
    SILENCES[why],
    head ? `It did push, so see whether ${shortSha(head)} settles it.` : 'Nothing was pushed for it.',
    ...(why === 'closed' ? [] : [`To ask again, reply with \`@${slug}\` and what you want.`]),
  ].join(' ');
}
