import {
  shortSha,
  type Actor,
  type Feedback,
  type FollowThroughEvent,
  type Readiness,
  type ReviewsEvent,
} from '#contracts';
import { ADJUTANT, because, ON_GITHUB, quoted, untold, type Wording } from './scene.js';

const GITHUB: Actor = { kind: 'github', name: 'GitHub' };

const CAUSES: Record<Feedback['cause'], string> = {
  review: 'a review',
  check: 'a failed check',
  conflict: 'a conflict',
};
const CHECKS: Record<Readiness['checks'], string | undefined> = {
  expected: undefined,
  running: 'checks running',
  failed: 'failed checks',
  passed: 'green checks',
  none: 'no checks',
};

/** What a reading says that the one before did not. */
function newsIn(now: Readiness, before: Readiness | undefined): string[] {
  const earlier = before?.sha === now.sha ? before : undefined;
  const names = now.checks === 'failed' && now.names.length ? ` (${quoted(now.names.join(', '))})` : '';
  const checks = now.checks === earlier?.checks ? undefined : CHECKS[now.checks];
  return [
    ...(checks ? [`${checks}${names}`] : []),
    ...(now.merge === 'conflict' && earlier?.merge !== 'conflict' ? ['a conflict with the base branch'] : []),
    ...(now.merge === 'clean' && earlier?.merge === 'conflict' ? ['no conflict any more'] : []),
  ];
}

/** What happens to a pull request once it is open. */
export const PULL_WORDING: Wording<FollowThroughEvent['type'] | ReviewsEvent['type']> = {
  'task.sent-back': ({ cause }) => [ADJUTANT, `sent the task back to work for ${CAUSES[cause]}`],
  'task.readiness-changed': (readiness, { task }) => {
    const news = newsIn(readiness, task?.readiness);
    return news.length ? [GITHUB, `showed ${news.join(' and ')} for ${shortSha(readiness.sha)}`] : undefined;
  },
  'task.checks-awaited': ({ then, overdue }, { sender }) =>
    overdue
      ? undefined
      : [sender, then === 'done' ? 'asked for done, which waits for the checks' : 'waited for the checks'],
  'task.checks-settled': untold,
  'task.pull-request-ended': ({ number, state, sha, mergedBy: login }) => [
    login ? { kind: 'github', name: login, login } : ON_GITHUB,
    `${state} pull request #${number} at ${shortSha(sha)}`,
  ],
  'task.verdict-published': ({ sha, refused }) => [
    ADJUTANT,
    `${refused ? 'could not show' : 'showed'} the verdict as a check on ${shortSha(sha)}${because(refused)}`,
  ],

  'reviews.received': ({ by, pullRequest, points: { length } }, scene) => [
    scene.person(by),
    `reviewed pull request #${pullRequest}, with ${length} point${length === 1 ? '' : 's'}`,
  ],
  'reviews.answered': ({ commit }, { sender }) => [
    sender,
    `answered a point of the review, with ${commit ? `a change in ${shortSha(commit)}` : 'no change'}`,
  ],
  'reviews.round-ended': ({ unanswered: { length } }) => [
    ADJUTANT,
    `ended the review's round, with ${length ? `${length} of its points unanswered` : 'every point answered'}`,
  ],
  'reviews.passed-over': untold,
  'reviews.reply-posted': untold,
};
