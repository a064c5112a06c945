import { AnswerReviewPoint, EndReviewRound, PassOverReview, ReceiveReview, RecordReviewReply } from '#contracts';
import { Refusal, type ReceivedReview, type ReviewsEvent } from '#contracts';
import type { Decider } from '#eventing';

export interface Reviews {
  received: ReceivedReview[];
  passedOver: number[];
  ended: number[];
  /** The keys of the points that the engineer answered. */
  answered: string[];
  /** The keys of the points whose reply is on GitHub. */
  posted: string[];
}

const NONE: Reviews = { received: [], passedOver: [], ended: [], answered: [], posted: [] };

export const reviewCommands = [ReceiveReview, PassOverReview, AnswerReviewPoint, EndReviewRound, RecordReviewReply];

export const isJudged = (state: Reviews | undefined, id: number): boolean =>
  state !== undefined && (state.passedOver.includes(id) || state.received.some(({ reviewId }) => reviewId === id));

export const openReviewsOf = ({ received, ended, answered }: Reviews = NONE): ReceivedReview[] =>
  received
    .filter(({ reviewId }) => !ended.includes(reviewId))
    .map((review) => ({ ...review, points: review.points.filter(({ key }) => !answered.includes(key)) }));

/** A review's own text mostly introduces its comments, so it is owed a reply only when it is all there is. */
function unansweredIn({ points }: ReceivedReview, answered: string[]): string[] {
  const onLines = points.filter(({ threadId }) => threadId !== undefined);
  return (onLines.length ? onLines : points).map(({ key }) => key).filter((key) => !answered.includes(key));
}

/** The reviews of one task's pull requests. A point gets the engineer's answer or the lack of one, never both. */
export const reviews: Decider<Reviews, InstanceType<(typeof reviewCommands)[number]>, ReviewsEvent> = {
  name: 'reviews',

  decide(state = NONE, { type, data }) {
    switch (type) {
      case 'reviews.receive':
        return isJudged(state, data.reviewId) ? [] : [{ type: 'reviews.received', data }];
      case 'reviews.pass-over':
        return isJudged(state, data.reviewId) ? [] : [{ type: 'reviews.passed-over', data }];
      case 'reviews.answer':
        if (!openReviewsOf(state).some(({ points }) => points.some(({ key }) => key === data.key))) {
          throw new Refusal('not-open', 'No such comment waits for an answer. It may have one already.');
        }
        return [{ type: 'reviews.answered', data }];
      case 'reviews.end-round': {
        const review = state.received.find(({ reviewId }) => reviewId === data.reviewId);
        if (!review || state.ended.includes(data.reviewId)) return [];
        return [{ type: 'reviews.round-ended', data: { ...data, unanswered: unansweredIn(review, state.answered) } }];
      }
      case 'reviews.record-reply':
        return state.posted.includes(data.key) ? [] : [{ type: 'reviews.reply-posted', data }];
    }
  },

  evolve(state = NONE, { type, data }) {
    switch (type) {
      case 'reviews.received':
        return { ...state, received: [...state.received, data] };
      case 'reviews.passed-over':
        return { ...state, passedOver: [...state.passedOver, data.reviewId] };
      case 'reviews.answered':
        return { ...state, answered: [...state.answered, data.key] };
      case 'reviews.round-ended':
        return { ...state, ended: [...state.ended, data.reviewId] };
      case 'reviews.reply-posted':
        return { ...state, posted: [...state.posted, data.key] };
    }
  },
};
