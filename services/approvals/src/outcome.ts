import type { Approval, ApprovalAction } from '#contracts';

const nameOf = (action: ApprovalAction): string =>
  action.kind === 'push'
    ? `push of ${action.refs.map(({ ref }) => ref.replace(/^refs\/heads\//, '')).join(', ')} to ${action.repo}`
    : `pull request from ${action.head} in ${action.repo}`;

/** What came of it, worded for the agent. Nothing while more is still to happen. */
export function outcomeOf({ action, status, result, withdrawnBecause }: Approval): string | undefined {
  const subject = `Your ${nameOf(action)}`;
  switch (status) {
    case 'pending':
      return undefined;
    case 'granted':
      return result && `${subject} was approved${result.succeeded ? '.' : ', but it failed.'} ${result.summary}`;
    case 'denied':
      return `${subject} was declined, and nothing reached GitHub. Do not ask again unless you are told to.`;
    case 'expired':
      return `${subject} expired with no answer, and nothing reached GitHub.`;
    case 'withdrawn':
      return `${subject} was withdrawn, and nothing reached GitHub. ${withdrawnBecause}`;
  }
}
