import { handlersFor } from '#eventing';
import { reviewCommands, reviews } from './reviews.js';
import { listOpenReviews, replyToReviews, runReviewRounds } from './round.reactors.js';

export const reviewProviders = [
  ...handlersFor(reviews, reviewCommands),
  listOpenReviews,
  runReviewRounds,
  replyToReviews,
];
