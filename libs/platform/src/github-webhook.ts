import { createHmac, timingSafeEqual } from 'node:crypto';

/** The events that the repo app subscribes to, with the names that its settings page gives them. */
export const WEBHOOK_EVENTS = {
  issues: 'Issues',
  issue_comment: 'Issue comment',
  pull_request: 'Pull request',
  pull_request_review: 'Pull request review',
  pull_request_review_comment: 'Pull request review comment',
  check_run: 'Check run',
  check_suite: 'Check suite',
  status: 'Status',
  push: 'Push',
} as const;
export type WebhookEvent = keyof typeof WEBHOOK_EVENTS;

/** GitHub wants an address even for a webhook that is off. This one is reserved, and nobody's. */
export const NO_WEBHOOK_ADDRESS = 'https://example.com';

export const isRealWebhookUrl = (url: string | undefined): url is string =>
  Boolean(url) && !url?.startsWith(`${NO_WEBHOOK_ADDRESS}/`);

/** While webhooks arrive, a poll is only a net under them, and runs this many times more rarely. */
export const POLL_SLOWDOWN = 10;

export function isSignedWith(secret: string, body: Buffer, signature: string): boolean {
  const expected = Buffer.from(`sha256=${createHmac('sha256', secret).update(body).digest('hex')}`);
  const given = Buffer.from(signature);
  return given.length === expected.length && timingSafeEqual(given, expected);
}
