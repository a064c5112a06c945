import { commentKeyOf, issueIdOf, Refusal, WantNotice } from '#contracts';
import type { GitHubPlace, IssueEvent, Notice, ReceiveComment, RecordNotice, RouteComment } from '#contracts';
import type { Decider } from '#eventing';

/** So that an exchange ends even with a machine that writes from a member's account. */
export const MENTIONS_A_DAY = 30;
const DAY_MS = 24 * 60 * 60_000;

export type Route = RouteComment['data'];

interface Issue {
  /** People's comments, by `commentKeyOf`. */
  received: Record<string, Partial<Route>>;
  /** The ids of the app's own comments, by the key of their notice. */
  posted: Record<string, number>;
}

const UNSEEN: Issue = { received: {}, posted: {} };

export { issueIdOf };

export function keyOf(notice: Notice): string {
  if (notice.kind === 'status') return `status-${notice.taskId}`;
  return notice.kind === 'explanation' ? `explanation-${notice.githubId}` : `${notice.kind}-${notice.id}`;
}

export const wantNotice = ({ repo, issue, threadId }: GitHubPlace, notice: Notice): WantNotice =>
  new WantNotice(issueIdOf({ repo, issue }), { repo, issue, threadId, notice });

function checkLimit(received: Issue['received'], { asked: now }: Route): void {
  const earlier = Object.values(received).filter(
    ({ asked }) => now && asked?.githubId === now.githubId && Date.parse(now.at) - Date.parse(asked.at) < DAY_MS,
  );
  if (earlier.length < MENTIONS_A_DAY) return;
  throw new Refusal(
    'too-many-mentions',
    `I take ${MENTIONS_A_DAY} mentions a day from one person on one issue. Carry on in Slack, or here tomorrow.`,
  );
}

export const issue: Decider<Issue, ReceiveComment | RouteComment | WantNotice | RecordNotice, IssueEvent> = {
  name: 'issue',

  decide({ received, posted } = UNSEEN, { type, data }) {
    switch (type) {
      case 'issue.receive-comment':
        return received[commentKeyOf(data)] ? [] : [{ type: 'issue.comment-received', data }];
      case 'issue.route-comment':
        if (received[commentKeyOf(data)]?.handoffId) return [];
        checkLimit(received, data);
        return [{ type: 'issue.comment-routed', data }];
      case 'issue.want-notice':
        return [{ type: 'issue.notice-wanted', data }];
      case 'issue.record-notice':
        return posted[data.key] === data.commentId ? [] : [{ type: 'issue.notice-posted', data }];
    }
  },

  evolve(state = UNSEEN, { type, data }) {
    switch (type) {
      case 'issue.comment-received':
        return { ...state, received: { ...state.received, [commentKeyOf(data)]: {} } };
      case 'issue.comment-routed':
        return { ...state, received: { ...state.received, [commentKeyOf(data)]: data } };
      case 'issue.notice-wanted':
        return state;
      case 'issue.notice-posted':
        return { ...state, posted: { ...state.posted, [data.key]: data.commentId } };
    }
  },
};
