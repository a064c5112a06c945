import type { Approval, DraftPullRequest, Push } from '#contracts';

const nameOf = (action: Push | DraftPullRequest): string =>
  action.kind === 'push'
    ? `push of ${action.refs.map(({ ref }) => ref.replace(/^refs\/heads\//, '')).join(', ')} to ${action.repo}`
    : `pull request from ${action.head} in ${action.repo}`;

export function writeOutcome(action: Push | DraftPullRequest, card: Approval): string | undefined {
  const { status, result, withdrawnBecause } = card;
  const subject = `Your ${nameOf(action)}`;
  switch (status) {
    case 'granted':
      return result && `${subject} was approved${result.succeeded ? '.' : ', but it failed.'} ${result.summary}`;
    case 'denied':
      return `${subject} was declined, and nothing reached GitHub. Do not ask again unless you are told to.`;
    case 'expired':
      return `${subject} expired with no answer, and nothing reached GitHub.`;
    case 'withdrawn':
      return `${subject} was withdrawn, and nothing reached GitHub. ${withdrawnBecause}`;
    default:
      return undefined;
  }
}
