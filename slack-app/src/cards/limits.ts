/** What Slack takes, in characters unless the name says otherwise. */
export const LIMITS = {
  /** An edit fails with more fallback text than about 4,000. */
  text: 3900,
  section: 3000,
  /** All the blocks of one message; Slack refuses near 13,000. */
  blocksText: 12_500,
  speaker: 80,
  url: 1000,
  /** One message of a reply; a stream fails near 11,000 bytes. */
  replyBytes: 9000,
  /** Slack ends a stream after about five minutes. */
  streamMs: 4 * 60_000,
} as const;
