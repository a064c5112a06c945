import { WebAPIPlatformError } from '@slack/web-api';

/** Slack says of these that the call may have worked, or will later. */
const PASSING = ['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout', 'ratelimited'];
const UNREACHABLE = [
  'channel_not_found',
  'not_in_channel',
  'is_archived',
  'thread_not_found',
  'cannot_reply_to_message',
  'restricted_action',
  'restricted_action_read_only_channel',
  'restricted_action_thread_locked',
];

/** Slack's code when it clearly said no. After any other failure nobody knows whether the call took effect. */
export function refusalOf(error: unknown): string | undefined {
  const code = error instanceof WebAPIPlatformError ? error.data.error : '';
  // The client reports a body that is not JSON, such as a proxy's error page, as if it were a code.
  return /^\w+$/.test(code) && !PASSING.includes(code) ? code : undefined;
}

export const isUnreachable = (error: unknown): boolean => UNREACHABLE.includes(refusalOf(error) ?? '');

export const isGone = (error: unknown): boolean => isUnreachable(error) || refusalOf(error) === 'message_not_found';
