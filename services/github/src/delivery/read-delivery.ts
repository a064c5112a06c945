import { z } from 'zod';
import { parseOrRefuse, Repo, Sha, type Nudge } from '#contracts';
import { WEBHOOK_EVENTS, type WebhookEvent } from '#platform';
import {
  Comment,
  Issue,
  NewIssue,
  Review,
  ReviewComment,
  textOfBody,
  textOfComment,
  textOfReview,
  textOfReviewComment,
  type NewText,
} from './payloads.js';

export interface News {
  text?: NewText;
  nudge?: Nudge;
}

interface Reader {
  /** Without a list, every action counts. */
  actions?: string[];
  read(payload: unknown, what: string): News;
}

const Envelope = z.object({ action: z.string().optional(), repository: z.object({ full_name: Repo }) });

function reader<S extends z.ZodType>(
  actions: string[] | undefined,
  schema: S,
  read: (payload: z.output<S>, repo: string, action?: string) => News,
): Reader {
  return {
    actions,
    read(payload, what) {
      const { action, repository } = parseOrRefuse(Envelope, payload, what);
      if (actions && !actions.includes(action ?? '')) return {};
      return read(parseOrRefuse(schema, payload, what), repository.full_name, action);
    },
  };
}

const PULL_ACTIONS = [
  'opened',
  'edited',
  'synchronize',
  'closed',
  'reopened',
  'ready_for_review',
  'converted_to_draft',
];
const Checked = z.object({ head_sha: Sha });

// Any writer can edit another's words, so only `created`, `opened` and `submitted` bring text.
const READERS: Record<WebhookEvent, Reader> = {
  issues: reader(['opened'], z.object({ issue: NewIssue }), ({ issue }, repo) => ({ text: textOfBody(repo, issue) })),
  issue_comment: reader(['created'], z.object({ issue: Issue, comment: Comment }), ({ issue, comment }, repo) => ({
    text: textOfComment(repo, issue, comment),
  })),
  pull_request: reader(PULL_ACTIONS, z.object({ pull_request: NewIssue }), ({ pull_request: pull }, repo, action) => ({
    text: action === 'opened' ? textOfBody(repo, { ...pull, pull_request: true }) : undefined,
    nudge: { repo, number: pull.number },
  })),
  pull_request_review: reader(
    undefined,
    z.object({ pull_request: Issue, review: Review.optional() }),
    ({ pull_request: pull, review }, repo, action) => ({
      text: review && action === 'submitted' ? textOfReview(repo, pull, review) : undefined,
      nudge: { repo, number: pull.number },
    }),
  ),
  pull_request_review_comment: reader(
    ['created'],
    z.object({ pull_request: Issue, comment: ReviewComment }),
    ({ pull_request: pull, comment }, repo) => ({
      text: textOfReviewComment(repo, pull, comment),
      nudge: { repo, number: pull.number },
    }),
  ),
  check_run: reader(undefined, z.object({ check_run: Checked }), ({ check_run }, repo) => ({
    nudge: { repo, sha: check_run.head_sha },
  })),
  check_suite: reader(['completed'], z.object({ check_suite: Checked }), ({ check_suite }, repo) => ({
    nudge: { repo, sha: check_suite.head_sha },
  })),
  status: reader(undefined, z.object({ sha: Sha }), ({ sha }, repo) => ({ nudge: { repo, sha } })),
  push: reader(undefined, z.object({ ref: z.string() }), ({ ref }, repo) => {
    const branch = /^refs\/heads\/(.+)$/.exec(ref)?.[1];
    return branch ? { nudge: { repo, branch } } : {};
  }),
};

export const isKnownEvent = (event: string): event is WebhookEvent => Object.hasOwn(WEBHOOK_EVENTS, event);

/** Whether a delivery of this kind can hold news, which is known without its payload. */
export const mayHoldNews = (event: string, action?: string | null): boolean =>
  isKnownEvent(event) && (READERS[event].actions?.includes(action ?? '') ?? true);

/** Refuses a payload that is not what its event should be. */
export const readDelivery = (event: string, payload: unknown): News =>
  isKnownEvent(event) ? READERS[event].read(payload, `${event} webhook`) : {};
