import { commentKeyOf, idFrom } from '#contracts';
import type {
  IssueAddress,
  IssueEvent,
  Notice,
  ReceiveComment,
  RecordNotice,
  RouteComment,
  WantNotice,
} from '#contracts';
import type { Decider } from '#eventing';

interface Issue {
  /** People's comments, by `commentKeyOf`. */
  received: Record<string, { handoffId?: string }>;
  /** The ids of the app's own comments, by the key of their notice. */
  posted: Record<string, number>;
}

const UNSEEN: Issue = { received: {}, posted: {} };

export const issueIdOf = ({ repo, issue }: IssueAddress): string => idFrom('issue', repo.toLowerCase(), issue);

export const keyOf = (notice: Notice): string =>
  notice.kind === 'status' ? `status-${notice.taskId}` : `explanation-${notice.githubId}`;

export const issue: Decider<Issue, ReceiveComment | RouteComment | WantNotice | RecordNotice, IssueEvent> = {
  name: 'issue',

  decide({ received, posted } = UNSEEN, { type, data }) {
    switch (type) {
      case 'issue.receive-comment':
        return received[commentKeyOf(data)] ? [] : [{ type: 'issue.comment-received', data }];
      case 'issue.route-comment':
        return received[commentKeyOf(data)]?.handoffId ? [] : [{ type: 'issue.comment-routed', data }];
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
        return { ...state, received: { ...state.received, [commentKeyOf(data)]: { handoffId: data.handoffId } } };
      case 'issue.notice-wanted':
        return state;
      case 'issue.notice-posted':
        return { ...state, posted: { ...state.posted, [data.key]: data.commentId } };
    }
  },
};
