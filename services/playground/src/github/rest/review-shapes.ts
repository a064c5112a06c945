import type { Pull, Repo, Review, ReviewComment } from '../store.js';
import { nodeId } from './links.js';
import { associationOf, reactionCounts, type Json, type Shapes } from './shapes.js';

/** What reviews look like in GitHub's API. */
export class ReviewShapes {
  constructor(private readonly shapes: Shapes) {}

  review(repo: Repo, pull: Pull, review: Review): Json {
    return {
      ...this.common(repo, pull, review, `pullrequestreview-${review.id}`),
      node_id: nodeId('PullRequestReview', review.id),
      ...{ state: review.state.toUpperCase(), commit_id: review.sha, submitted_at: review.submittedAt },
    };
  }

  comment(repo: Repo, pull: Pull, comment: ReviewComment): Json {
    const { id, path, side, line = null, original } = comment;
    const url = `${this.shapes.apiUrl(repo)}/pulls/comments/${id}`;
    const common = this.common(repo, pull, comment, `discussion_r${id}`);
    return {
      ...{ ...common, url, _links: { ...common._links, self: { href: url } } },
      ...{ node_id: nodeId('PullRequestReviewComment', id), reactions: reactionCounts(url, comment.reactions) },
      ...{ pull_request_review_id: comment.reviewId, in_reply_to_id: comment.inReplyTo },
      ...{ path, side, line, original_line: original.line, diff_hunk: original.hunk, subject_type: 'line' },
      ...{ position: line && original.position, original_position: original.position },
      ...{ start_line: null, original_start_line: null, start_side: null },
      ...{ commit_id: line ? pull.pull.sha : original.sha, original_commit_id: original.sha },
      ...{ created_at: comment.createdAt, updated_at: comment.updatedAt },
    };
  }

  /** The list of one review's comments is in an older form, with no lines. */
  commentOfReview(repo: Repo, pull: Pull, comment: ReviewComment): Json {
    const fields = Object.entries(this.comment(repo, pull, comment));
    return Object.fromEntries(fields.filter(([name]) => !/(line|side|subject_type)$/.test(name)));
  }

  private common(
    repo: Repo,
    pull: Pull,
    { id, user, body }: Review | ReviewComment,
    anchor: string,
  ): Json & { _links: Json } {
    const html_url = `${this.shapes.pageUrl(repo, pull)}#${anchor}`;
    const pull_request_url = `${this.shapes.apiUrl(repo)}/pulls/${pull.number}`;
    return {
      ...{
        id,
        body,
        user: this.shapes.user(user),
        author_association: associationOf(user),
        html_url,
        pull_request_url,
      },
      _links: { html: { href: html_url }, pull_request: { href: pull_request_url } },
    };
  }
}
