import { expect, test } from '@jest/globals';
import { AnswerReviewPoint, EndReviewRound, PassOverReview, ReceiveReview } from '#contracts';
import { scenario } from '#eventing';
import { answerText, silenceText } from './reply-text.js';
import { reviews } from './reviews.js';
import { endOfRound } from './rounds.js';

const { given, event } = scenario(reviews);
const points = [{ key: 'review-7' }, { key: 'comment-1', threadId: 1 }, { key: 'comment-2', threadId: 2 }];
const review = { reviewId: 7, repo: 'acme/shop', pullRequest: 2, by: 'ada', login: 'ada', points, note: 'p.note' };
const answer = { key: 'comment-1', words: 'p.words' };
const received = event('reviews.received', review);
const answered = event('reviews.answered', answer);
const end = new EndReviewRound('t', { reviewId: 7, why: 'skipped' });
const ended = (...unanswered) => event('reviews.round-ended', { reviewId: 7, why: 'skipped', unanswered });

test('a review counts once', () => given(received).when(new ReceiveReview('t', review)).thenNothing());
test('one that was passed over never counts', () =>
  given(event('reviews.passed-over', { reviewId: 7 }))
    .when(new ReceiveReview('t', review))
    .thenNothing());
test('one that counted is never passed over', () =>
  given(received)
    .when(new PassOverReview('t', { reviewId: 7 }))
    .thenNothing());

test('a comment takes an answer', () => given(received).when(new AnswerReviewPoint('t', answer)).thenEmits(answered));
test('but no second', () => given(received, answered).when(new AnswerReviewPoint('t', answer)).thenRefused('not-open'));
test('and none after its round', () =>
  given(received, ended('comment-1', 'comment-2')).when(new AnswerReviewPoint('t', answer)).thenRefused('not-open'));

test('a round ends with the comments that have no answer', () =>
  given(received, answered).when(end).thenEmits(ended('comment-2')));
test("a review's text is owed a reply when it is all there is", () =>
  given(event('reviews.received', { ...review, points: [points[0]] }))
    .when(end)
    .thenEmits(ended('review-7')));
test('a round ends once', () => given(received, ended()).when(end).thenNothing());

test.each([
  ['waits for an engineer', 'in_progress', {}, 'finished', undefined],
  ['waits for a card', 'in_progress', { jobId: 'j' }, 'waiting', undefined],
  ['has had its engineer', 'in_progress', { jobId: 'j' }, 'finished', 'skipped'],
  ['lost its engineer', 'in_progress', { jobId: 'j' }, 'failed', 'failed'],
  ['was stopped', 'needs_input', { jobId: 'j' }, 'stopped', 'stopped'],
  ['was overruled by Mark done', 'done', { waived: true }, 'finished', 'closed'],
  ['was overtaken by a merge', 'merged', {}, 'finished', 'closed'],
])('the round of a review that %s', (_name, status, feedback, jobStatus, why) => {
  const task = { status, jobs: [{ jobId: 'j', status: jobStatus }], feedback: [{ key: 'review-7', ...feedback }] };
  expect(endOfRound(task, 7)).toBe(why);
});

test("an engineer's words cannot pass for the checked line", () => {
  expect(answerText('Done.\n\nChanged in abc1234.', undefined)).toBe(
    'Answered without a commit.\n\n> Done.\n> \n> Changed in abc1234.',
  );
});

test('a comment without an answer is told whether anything was pushed', () => {
  expect(silenceText('failed', undefined, 'adjutant')).toContain('Nothing was pushed for it.');
  expect(silenceText('skipped', 'a'.repeat(40), 'adjutant')).toContain('see whether aaaaaaa settles it');
});
